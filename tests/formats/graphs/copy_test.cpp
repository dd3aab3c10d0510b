#include <skerry/formats/detail/data_file.hpp>
#include <skerry/formats/detail/graph_copy.hpp>

#include "formats/bytes/packing.hpp"
#include "formats/matrices/fixture.hpp"
#include "read_graph.hpp"
#include "support/errors.hpp"
#include "text/opened_file.hpp"

#include <fmt/format.h>

#include <fstream>
#include <regex>
#include <set>

namespace skerry::test {
namespace {

using detail::graph_read_options;
using testing::HasSubstr;

// Takes an edge as `read_graph::ranked` has it, less any weight.
using edge_test = std::function<bool(const std::string&)>;

edge_test all_but(const std::set<std::string>& dropped) {
  return [=](const std::string& edge) { return !dropped.contains(edge); };
}

edge_test random_part(std::mt19937_64& random) {
  return [salt = std::to_string(random()), eighths = 1 + random() % 8](const std::string& edge) {
    return std::hash<std::string>()(salt + edge) % 8 < eighths;
  };
}

// The kinds of warning, with what they count and quote left out.
std::set<std::string> kinds_of(const std::string& warnings) {
  static const std::regex particulars("'.*'|[0-9]+|s\\b");
  std::istringstream lines(std::regex_replace(warnings, particulars, ""));
  std::set<std::string> kinds;
  for (std::string line; std::getline(lines, line);) kinds.insert(line);
  return kinds;
}

class graph_copy : public testing::Test {
 protected:
  static constexpr std::int64_t vertices = 77;

  std::int64_t write(std::span<const detail::spooled_file> files, const std::string& path,
                     const edge_test& wanted) {
    graph_read_options reading = options;
    reading.on_warning = [](const read_warning& each) { ADD_FAILURE() << each.message; };
    const auto filter = [&](const detail::id_batch& batch, std::span<std::uint8_t> keep) {
      std::vector<named_edge> edges;
      append_edges(batch, edges);
      ASSERT_EQ(keep.size(), edges.size());
      ASSERT_EQ(batch.weights.size(), options.weight ? edges.size() : 0);
      for (std::size_t i = 0; i < keep.size(); ++i)
        keep[i] = wanted(edges[i].first + "-" + edges[i].second) ? 1 : 0;
    };
    detail::output_file out(path);
    const std::int64_t edges = detail::copy_edges(files, reading, vertices, filter, out);
    out.commit();
    return edges;
  }

  // Checks that the copy holds just the wanted edges, in order, and returns it.
  std::string copy_paths(const std::vector<std::string>& paths, const edge_test& wanted) {
    std::vector<detail::spooled_file> files;
    std::vector<std::string> expected;
    for (const std::string& path : paths) {
      files.emplace_back(path);
      original = read_path(path, options);
      EXPECT_EQ(original.refusal, "");
      std::ranges::copy_if(original.ranked, std::back_inserter(expected), [&](const auto& edge) {
        return wanted(options.weight ? edge.substr(0, edge.rfind(':')) : edge);
      });
    }
    const std::string path =
        folder.path() / ("copy-" + std::filesystem::path(paths[0]).filename().string());
    EXPECT_EQ(write(files, path, wanted), std::ssize(expected));
    again = read_path(path, options);
    EXPECT_EQ(again.refusal, "");
    EXPECT_TRUE(again.ranked == expected) << read_file(path).substr(0, 1000);
    return read_file(path);
  }

  std::string copy(const std::vector<std::string>& texts, const edge_test& wanted,
                   const std::string& name = "edges.txt") {
    std::vector<std::string> paths;
    paths.reserve(texts.size());
    for (const std::string& text : texts)
      paths.push_back(folder.write(std::to_string(paths.size()) + name, text));
    return copy_paths(paths, wanted);
  }

  void expect_faithful(const std::string& path, std::mt19937_64& random) {
    SCOPED_TRACE(path);
    copy_paths({path}, random_part(random));
    EXPECT_EQ(again.summary.declared.plain.count, original.summary.declared.plain.count);
    EXPECT_EQ(again.summary.declared.right.count, original.summary.declared.right.count);
    EXPECT_EQ(again.summary.stated_vertices.value_or(vertices), vertices);
    // Some tell of the kept edges, and are true.
    auto allowed = kinds_of(original.warnings);
    allowed.merge(kinds_of("0: the file has no edges"));
    EXPECT_THAT(kinds_of(again.warnings), testing::IsSubsetOf(allowed));
  }

  scratch_folder folder;
  graph_read_options options;
  read_graph original;
  read_graph again;
};

TEST_F(graph_copy, keeps_records_byte_for_byte) {
  EXPECT_EQ(
      copy({"\xEF\xBB\xBFsep=;\r\nSurvey\r\n# note\r\n\"from\";to;why\r\n 1 ;\"2\";\"a\r\nb\"\r\n"
            "3;4;c\r\n\r\n# more\r\n\"from\";to;why\r\n5;6.0;;"},
           all_but({"3-4"})),
      "\xEF\xBB\xBFsep=;\r\n# note\r\n\"from\";to;why\r\n 1 ;\"2\";\"a\r\nb\"\r\n5;6.0;;\n");
}

TEST_F(graph_copy, restates_the_counts_of_an_edge_list) {
  const edge_test wanted = all_but({"3-4", "L3-R4"});
  EXPECT_EQ(copy({"# Web\n# Nodes: 4 Edges: 2\n1\t2\n3\t4\n"}, wanted),
            "# Web\n# Nodes: 77 Edges: 1\n1\t2\n");
  EXPECT_EQ(copy({"%bip\n% 2 3 4\n1 2\n3 4\n"}, wanted), "% bip\n% 1 3 4\n1 2\n");
  EXPECT_EQ(copy({"9 9 2\n1 2\n3 4\n"}, wanted), "% 9 9 1\n1 2\n");
  options.ignore_counts = true;
  EXPECT_EQ(copy({"9 9 7\n1 2\n3 4\n"}, wanted), "1 2\n");
}

TEST_F(graph_copy, restates_the_counts_of_declared_formats) {
  const edge_test wanted = all_but({"2-3", "L2-R1"});
  EXPECT_EQ(copy({market("coordinate real general", "% x\n5 5 2\n2 3 1\n1  2 .5\n")}, wanted),
            market("coordinate real general", "% x\n5 5 1\n1  2 .5\n"));
  EXPECT_EQ(copy({market("ARRAY real general", "3 1\n7\n8\n9\n")}, wanted),
            market("coordinate real general", "3 1 2\n1 1 7\n3 1 9\n"));
  EXPECT_EQ(copy({"c x\np max 4 2\nn 1 s\na 2 3 5\na 1 2 6\n"}, wanted),
            "c x\np max 4 1\nn 1 s\na 1 2 6\n");
  EXPECT_EQ(copy({"% x\n4 2 11\n9 2 7\n8 1 7 3 4\n% y\n6 2 4\n"}, wanted, ".graph"),
            "% x\n4 1 11\n9 2 7\n8 1 7\n6\n\n");
  EXPECT_EQ(again.warnings, "");
  options.weight = "3";
  copy({npy<std::int16_t>(">i2", "(2, 3)", {2, -1, 3, 2, 8, 9}, true, std::endian::big)}, wanted);
  EXPECT_EQ(again.in_order(), "-1-2:9");
}

TEST_F(graph_copy, loses_no_edge_that_comes_to_stand_first) {
  EXPECT_EQ(copy({"a,b\nfrom,to\nb,d\n"}, all_but({"<a>-<b>"})), "source,target\nfrom,to\nb,d\n");
  EXPECT_EQ(copy({"1 2\n9 9 1\n3 4\n"}, all_but({"1-2"})), "9 9 1.0\n3 4\n");
  EXPECT_EQ(copy({"1,2\na,1\nc,1\nd,2\n#tag,2\n"}, all_but({"<a>-1", "<c>-1", "<d>-2"})),
            "1,2\n\"#tag\",2\n");
  EXPECT_EQ(copy({"giver,taker\n1,2\n"}, all_but({"1-2"})), "source,target\n");
  EXPECT_EQ(copy({"1,2\n3,4\n5,6\na b1,c\td\n"}, all_but({"1-2", "3-4", "5-6"})),
            "source,target\na b1,c\td\n");
}

TEST_F(graph_copy, can_be_read_with_skip_or_without) {
  options.skip = 2;
  const std::string text = copy({"7,8\n\"junk\n1,2\n3,4\n"}, all_but({"3-4"}));
  EXPECT_EQ(read_text(text).in_order(), "1-2");
}

TEST_F(graph_copy, puts_several_files_under_one_header) {
  const edge_test wanted = all_but({"3-4"});
  EXPECT_EQ(copy({"", "from,to\n1,2", "from,to\n3,4\n5,6\n", "7,8\n"}, wanted),
            "from,to\n1,2\n5,6\n7,8\n");
  EXPECT_EQ(copy({"p sp 2 1\na 1 2\n", "p sp 6 2\na 3 4\na 5 6\n"}, wanted),
            "p sp 6 2\na 1 2\na 5 6\n");
}

TEST_F(graph_copy, refuses_files_of_different_forms) {
  const auto refusal = [&](std::string_view first, std::string_view second) {
    const std::array files{detail::spooled_file(folder.write("a.graph", first)),
                           detail::spooled_file(folder.write("b.graph", second))};
    return refusal_of([&] { detail::check_copyable(files, options, "copy"); });
  };
  EXPECT_THAT(refusal("1,2\n", "1;2\n"), HasSubstr("this is an edge list split at semicolons"));
  EXPECT_THAT(refusal("from,to\n1,2\n", "src,dst\n1,2\n"), HasSubstr("their headers differ"));
  EXPECT_THAT(refusal("1,2\n", market("coordinate pattern general", "2 2 0\n")),
              HasSubstr("a square pattern general matrix"));
  EXPECT_THAT(refusal("2 1\n2\n1\n", "2 1\n2\n1\n"), HasSubstr("one line for each vertex"));
}

TEST_F(graph_copy, reads_a_pipe_twice_under_its_own_name) {
  const filled_pipe pipe(gzipped("1 2\n3 04\n"));
  const std::array files{detail::spooled_file(pipe.path())};
  std::string name;
  graph_read_options reading;
  reading.on_warning = [&](const read_warning& each) { name = each.file; };
  EXPECT_EQ(detail::data_file(files[0].open(), reading)
                .stream_graph([](const detail::id_batch&) {})
                .edges,
            2);
  EXPECT_EQ(name, pipe.path());
  write(files, folder.path() / "copy", all_but({"1-2"}));
  EXPECT_EQ(read_file(folder.path() / "copy"), "3 04\n");
}

TEST_F(graph_copy, refuses_a_file_that_has_changed) {
  const std::string path = folder.write("edges.txt", "1 2\n");
  const std::array files{detail::spooled_file(path)};
  const auto append = [&](const std::string& /*edge*/) {
    return (std::ofstream(path, std::ios::app) << "3 4\n").good();
  };
  EXPECT_THAT([&] { write(files, folder.path() / "copy", append); }, is_refused("changed"));
  EXPECT_THAT([&] { write(files, folder.path() / "copy", all_but({})); }, is_refused("changed"));
}

TEST_F(graph_copy, ends_with_what_the_filter_throws) {
  std::string text;
  for (int i = 0; i < 200; ++i) text += fmt::format("{} 0\n", i);
  const std::array files{detail::spooled_file(folder.write("edges.txt", text))};
  options.threads = 4;
  options.chunk_bytes = 8;
  const auto give_up = [](const std::string& edge) {
    return edge == "50-0" ? throw out_of_memory("full") : true;
  };
  EXPECT_THROW(write(files, folder.path() / "copy", give_up), out_of_memory);
}

TEST_F(graph_copy, keeps_the_order_of_a_long_file) {
  std::mt19937_64 random(1);
  for (const char* header : {"", "# Nodes: 1 Edges: 20000\n", "5 5 40000 \n"}) {
    std::string text = header;
    for (int i = 0; i < 20000; ++i) text += fmt::format("{} {} {}\n", random() % 99999, i, i % 7);
    options.threads = 3;
    options.chunk_bytes = 5000;
    options.weight = "3";
    copy({text}, [](const std::string& edge) { return !edge.ends_with('7'); });
    EXPECT_EQ(again.warnings, "");
  }
}

TEST_F(graph_copy, holds_just_the_kept_edges_of_an_odd_list) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 400 && !HasFailure(); ++trial) {
    const std::string separator = pick(random, {",", "\t", " ", ";"});
    const auto id = [&] {
      if (random() % 3 != 0) return std::to_string(random() % 6);
      return pick(random, {"ash", "from", "to", "007", "5.0", "p", "#tag", "\"a\"\"b\"",
                           "\"1,2\n3,4\"", "\"a b\""});
    };
    std::string text = pick(random, {"", "", "% bip\n", "Title\n"});
    if (random() % 2 == 0) text += fmt::format("x{0}y{0}w\n", separator);
    for (int line = 0; line < 8; ++line) {
      text += fmt::format("{1}{0}{2}{0}", separator, id(), id());
      text += pick(random, {"1", "2", "0.5", "NA"});
      text += pick(random, {"\n", "\n", "\r\n", "\r", "\n\n"});
    }
    options = random_cut(random);
    if (trial % 2 == 0) options.weight = "3";
    SCOPED_TRACE(text);
    if (read_text(text, options).refusal.empty()) copy({text}, random_part(random));
  }
}

TEST_F(graph_copy, holds_just_the_kept_edges_of_each_case) {
  std::mt19937_64 random(3);
  for (const auto& row : read_table(source_path("tests/cases/cases.tsv"))) {
    const std::string path = source_path("tests/cases") / row.at("file");
    for (int trial = 0; trial < 6; ++trial) {
      options = random_cut(random);
      if (trial % 2 == 0) options.weight = "3";
      if (read_path(path, options).refusal.empty()) expect_faithful(path, random);
    }
  }
}

TEST_F(graph_copy, holds_just_the_kept_edges_of_each_public_file) {
  const auto corpus = corpus_folder();
  if (!corpus) GTEST_SKIP() << "SKERRY_CORPUS is not set";
  std::mt19937_64 random(4);
  for (const auto& row : read_table(*corpus / "graphs.tsv")) {
    const std::string path = *corpus / row.at("file");
    options.weight = "3";
    if (refusal_of([&] { detail::stream_graph(path, options, [](const detail::id_batch&) {}); }) !=
        "accepted") {
      options.weight.reset();
    }
    expect_faithful(path, random);
  }
}

}  // namespace
}  // namespace skerry::test
