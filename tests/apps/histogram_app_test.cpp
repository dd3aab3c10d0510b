#include "apps/process.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

constexpr const char* fares =
    "day,fare,riders\n1,0,1\n2,5,2\n3,10,0.5\n4,NA,8\n5,2.5,4\n6,-inf,1\n";

class histogram_app : public testing::Test {
 protected:
  [[nodiscard]] outcome run(const std::string& bytes, std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {"histogram", folder.write("data", bytes)});
    return run_app(flags);
  }
  [[nodiscard]] json report(const std::string& bytes, std::vector<std::string> flags) const {
    flags.insert(flags.end(), {"--json", "--verify"});
    const outcome result = run(bytes, flags);
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.json()["verified"], true);
    return result.json();
  }

  scratch_folder folder;
};

TEST_F(histogram_app, counts_the_bytes_as_they_are_stored) {
  std::vector<int> expected(256);
  expected[0x1F] = expected[0x8B] = expected[0] = 1;
  expected[0xFF] = 2;
  EXPECT_EQ(report(std::string("\x1F\x8B\0\xFF\xFF", 5), {})["counts"], json(expected));
  EXPECT_EQ(report("", {})["counts"], json(std::vector<int>(256)));
  EXPECT_EQ(run("aab\n", {"--quiet"}).out, "0x0a      1  " + std::string(20, '#') +
                                               "\n0x61 'a'  2  " + std::string(40, '#') +
                                               "\n0x62 'b'  1  " + std::string(20, '#') + "\n");
}

TEST_F(histogram_app, counts_a_file_or_a_pipe_of_several_blocks) {
  const std::string path = folder.write("long", std::string(std::size_t{33} << 20, 'q') + "z");
  for (const char* script : {R"(histogram "$1" --json)", R"(cat "$1" | histogram - --json)"}) {
    const json counts = run_script(script, {path}).json()["counts"];
    EXPECT_EQ(counts['q'], 33 << 20);
    EXPECT_EQ(counts['z'], 1);
  }
}

TEST_F(histogram_app, groups_letters_and_ignores_other_bytes) {
  const std::string text = "`abcd e{zz|A\xC3\xA9y";
  EXPECT_EQ(report(text, {"--letters"})["counts"], json({4, 1, 0, 0, 0, 0, 3}));
  EXPECT_EQ(report(text, {"--letters", "25"})["counts"], json({6, 2}));
  EXPECT_THAT(run_app({"histogram", "--letters", folder.write("text", text)}).out,
              HasSubstr("y-z  3  #"));
}

TEST_F(histogram_app, bins_a_column_by_its_own_range_a_given_one_or_edges) {
  json found = report(fares, {"--column", "fare", "--bins", "2"});
  EXPECT_EQ(found["edges"], json({0, 5, 10}));
  EXPECT_EQ(found["counts"], json({2, 2}));
  EXPECT_EQ(json({found["values"], found["below"], found["above"], found["nan"]}),
            json({6, 1, 0, 1}));
  EXPECT_EQ(report(fares, {"--column", "2"})["counts"].size(), 10);

  found = report(fares, {"--column", "2", "--bins", "2", "--range", "-5", "5"});
  EXPECT_EQ(found["counts"], json({0, 3}));
  EXPECT_EQ(found["above"], 1);

  found = report(fares, {"--column", "fare", "--edges", "-inf,1,10", "--weights", "riders"});
  EXPECT_EQ(found["counts"], json({2, 3}));
  EXPECT_EQ(found["weights"], json({2, 6.5}));
  EXPECT_EQ(report(fares, {"--column", "fare", "--edges", "0, +1 ,5 "})["edges"], json({0, 1, 5}));
}

TEST_F(histogram_app, gives_floats_the_edges_that_numpy_does) {
  const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (1,)}";
  const std::string seven_tenths = "\x33\x33\x33\x3F";
  const std::string array =
      std::string("\x93NUMPY\x01\x00", 8) + char(header.size()) + '\0' + header + seven_tenths;
  const json found = report(array, {"--column", "1", "--bins", "1", "--range", "0.7", "1"});
  EXPECT_EQ(found["edges"], json({double{0.7F}, 1}));
  EXPECT_EQ(found["counts"], json({1}));
}

TEST_F(histogram_app, streams_a_compressed_pipe_of_several_batches) {
  const outcome result = run_script(
      "seq 2500000 | gzip -1 | histogram - --column 1 --weights 1 --edges 1,1e6,3e6 --json");
  EXPECT_EQ(result.json()["counts"], json({999'999, 1'500'001})) << result;
  EXPECT_EQ(result.json()["weights"], json({499'999'500'000, 2'625'001'750'000}));
}

TEST_F(histogram_app, draws_many_bins_on_few_lines) {
  const outcome result = run(fares, {"--column", "fare", "--bins", "1000000"});
  EXPECT_LT(std::ranges::count(result.out, '\n'), 80);
  EXPECT_THAT(result.out, HasSubstr("1,000,000, drawn 15,625 to a line"));
  EXPECT_THAT(result.out, HasSubstr("[9.84375,      10]  1  #"));
}

TEST_F(histogram_app, compares_every_strategy_without_a_gpu) {
  const json found = report(fares, {"--letters", "--compare", "--backend", "cpu"});
  std::vector<std::string> methods;
  for (const json& trial : found["compare"]) methods.push_back(trial["method"]);
  EXPECT_THAT(methods,
              testing::ElementsAre("auto", "block", "interleaved", "privatized", "aggregated"));
  EXPECT_EQ(found["agree"], true);
}

TEST_F(histogram_app, agrees_with_cub_and_the_cpu_on_the_gpu) {
  need_gpu();
  if (IsSkipped() || HasFailure()) return;
  const std::string path = folder.write("fares", fares);
  const std::vector<std::string> comparing{"histogram", path,     "--backend", "gpu",
                                           "--compare", "--json", "--verify"};
  std::vector commands(2, comparing);
  commands[1].insert(commands[1].end(), {"--column", "fare", "--weights", "riders"});
  for (const outcome& result : run_apps(commands)) {
    ASSERT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.json()["backend"], "gpu");
    EXPECT_EQ(result.json()["compare"][5]["method"], "cub");
    EXPECT_EQ(result.json()["agree"], true);
  }
}

TEST_F(histogram_app, plots_with_names_kept_as_text) {
  const outcome result = run("<b>&\xFF\x1B\n1\n2\n2\n", {"--column", "1", "--plot", "-"});
  EXPECT_THAT(result.out, testing::StartsWith("<svg "));
  EXPECT_THAT(result.out, testing::EndsWith("</svg>\n"));
  EXPECT_THAT(result.out, HasSubstr(">&lt;b&gt;&amp;\\xff\\x1b<"));
  EXPECT_THAT(result.out, HasSubstr("height='178.00'"));
  EXPECT_THAT(result.out, HasSubstr("height='356.00'"));
  EXPECT_THAT(run("", {"--plot", "-"}).out, Not(HasSubstr("nan")));
}

TEST_F(histogram_app, bad_input_leaves_an_older_plot_as_it_was) {
  const std::string plot = folder.write("plot.svg", "<svg older/>");
  const outcome result = run("v\n1\nx\n", {"--column", "v", "--plot", plot});
  EXPECT_TRUE(result.failed_with(1, "data:3: 'x' is not a number")) << result;
  EXPECT_EQ(read_file(plot), "<svg older/>");
  EXPECT_TRUE(run("1e300\n", {"--column", "1"}).failed_with(1, "too narrow for 10 bins"));
}

TEST_F(histogram_app, refuses_flags_that_cannot_be_meant) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> refusals{
      {{"--bins", "3"}, "--column"},
      {{"--letters", "27"}, "from 1 to 26"},
      {{"--letters", "--column", "1"}, "excludes"},
      {{"--column", "1", "--bins", "0"}, "from 1 to 134217728"},
      {{"--column", "1", "--range", "2", "1"}, "the lower first"},
      {{"--column", "1", "--range", "0", "1x"}, "not '1x'"},
      {{"--column", "1", "--range", "+-1", "1"}, "not '+-1'"},
      {{"--column", "1", "--edges", "0", "1", "5"}, "such as 0,1,5"},
      {{"--column", "1", "--range", "1", "1.0000000000000002"}, "too narrow"},
      {{"--column", "1", "--edges", "1,0"}, "rising order"},
      {{"--strategy", "fast"}, "privatized"},
      {{"--plot", folder.path() / "data"}, "would replace an input"}};
  for (const auto& [flags, words] : refusals) {
    const outcome result = run(fares, flags);
    EXPECT_TRUE(result.failed_with(2, words)) << result;
  }
  EXPECT_TRUE(run_app({"histogram"}).failed_with(2, "give a file"));
}

}  // namespace
}  // namespace skerry::test
