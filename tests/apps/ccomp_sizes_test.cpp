// The size distribution as a table and as a plot. Both are made on the host, from any back end.
#include "apps/process.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using testing::HasSubstr;

class ccomp_sizes : public testing::Test {
 protected:
  [[nodiscard]] std::string path(const std::string& name) const { return folder.path() / name; }

  scratch_folder folder;
  // One component of 10, and ten of 2.
  std::string edges = [&] {
    std::string text;
    for (int i = 1; i < 10; ++i) text += "1 " + std::to_string(i + 1) + "\n";
    for (int i = 11; i < 31; i += 2) text += std::to_string(i) + " " + std::to_string(i + 1) + "\n";
    return folder.write("edges.txt", text);
  }();
};

TEST_F(ccomp_sizes, the_table_counts_unused_vertices_whatever_the_algorithm) {
  for (const char* algorithm : {"union-find", "hook-jump"}) {
    const outcome run =
        run_app({"ccomp", edges, "--vertices", "130", "--algorithm", algorithm, "--sizes", "-"});
    EXPECT_EQ(run.out, "size,count\n10,1\n2,10\n1,100\n") << run;
    EXPECT_THAT(run.err, HasSubstr("components"));
  }
}

TEST_F(ccomp_sizes, the_table_of_a_generated_graph_is_that_of_its_json) {
  const outcome run =
      run_app({"ccomp", "--generate", "grid:60", "--verify", "--json", "--sizes", path("s.csv")});
  ASSERT_EQ(run.status, 0) << run;
  const nlohmann::json sizes = run.json().at("sizes");
  ASSERT_GT(sizes.size(), 2U);
  std::string expected = "size,count\n";
  for (const auto& pair : sizes) expected += pair[0].dump() + "," + pair[1].dump() + "\n";
  EXPECT_EQ(read_file(path("s.csv")), expected);
}

TEST_F(ccomp_sizes, the_plot_has_a_point_for_each_size_on_logarithmic_axes) {
  const outcome run = run_app({"ccomp", edges, "--vertices", "130", "--plot", path("p.svg")});
  ASSERT_EQ(run.status, 0) << run;
  const std::string svg = read_file(path("p.svg"));
  EXPECT_THAT(svg, HasSubstr("130 vertices in 111 components"));
  const auto coordinate = [&](const std::string& point, const std::string& name) {
    const std::size_t end = svg.find("<title>" + point + "</title>");
    EXPECT_NE(end, std::string::npos) << point;
    return std::stod(svg.substr(svg.rfind(name + "='", end) + name.size() + 2));
  };
  const auto share_of_the_way = [&](const std::string& name) {
    return (coordinate("2: 10", name) - coordinate("1: 100", name)) /
           (coordinate("10: 1", name) - coordinate("1: 100", name));
  };
  EXPECT_NEAR(share_of_the_way("cx"), 0.301, 0.001);
  EXPECT_NEAR(share_of_the_way("cy"), 0.5, 0.001);
}

TEST_F(ccomp_sizes, an_empty_graph_gives_a_header_and_bare_axes) {
  const outcome run = run_app(
      {"ccomp", folder.write("none.txt", ""), "--sizes", path("s.csv"), "--plot", path("p.svg")});
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_EQ(read_file(path("s.csv")), "size,count\n");
  EXPECT_THAT(read_file(path("p.svg")), HasSubstr("0 vertices in 0 components"));
}

TEST_F(ccomp_sizes, a_failed_run_keeps_the_older_files) {
  const std::string older = folder.write("s.csv", "size,count\n9,9\n");
  const outcome run =
      run_app({"ccomp", edges, "--vertices", "5", "--sizes", older, "--plot", path("p.svg")});
  EXPECT_TRUE(run.failed_with(1, "edges.txt:5")) << run;
  EXPECT_EQ(read_file(older), "size,count\n9,9\n");
  EXPECT_FALSE(std::filesystem::exists(path("p.svg")));
}

TEST_F(ccomp_sizes, outputs_replace_neither_an_input_nor_each_other) {
  EXPECT_TRUE(run_app({"ccomp", edges, "--plot", edges}).failed_with(2, "would replace an input"));
  EXPECT_TRUE(run_app({"ccomp", edges, "--labels", path("a"), "--sizes", path("./a")})
                  .failed_with(2, "--labels and --sizes would both write"));
  EXPECT_TRUE(run_app({"ccomp", edges, "--sizes", "-", "--plot", "-"})
                  .failed_with(2, "--sizes and --plot would both write"));
  EXPECT_EQ(run_app({"ccomp", edges, "--sizes", "/dev/null", "--plot", "/dev/null"}).status, 0);
}

}  // namespace
}  // namespace skerry::test
