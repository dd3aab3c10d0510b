// The public readers of graphs, held to ccomp's answers and to the samples' own.
#include <skerry/formats.hpp>

#include "apps/ccomp_samples.hpp"
#include "apps/process.hpp"
#include "oracles/boost_components.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace skerry::test {
namespace {

using texts = std::vector<std::string>;
using testing::ElementsAre;

texts spelled(const id_list& ids) {
  if (const auto* already = std::get_if<texts>(&ids)) return *already;
  texts result;
  std::visit(
      [&](const auto& each) {
        for (const auto& id : each) result.push_back(testing::PrintToString(id));
      },
      ids);
  return result;
}

// Every edge, as its ids and any weight.
texts rows_of(const file_graph& read) {
  const texts ids = spelled(read.ids);
  texts rows;
  for (std::size_t i = 0; i < read.graph.edges.size(); ++i) {
    rows.push_back(ids.at(read.graph.edges[i].source) + "|" + ids.at(read.graph.edges[i].target) +
                   (read.weights.empty() ? "" : "|" + std::to_string(read.weights.at(i))));
  }
  return rows;
}

graph_options weighted_by(const std::string& column) {
  graph_options options;
  options.weight = column;
  options.chunk_bytes = 512;
  options.threads = 3;
  return options;
}

// With no quotes, which is all that a label file adds to an id.
std::string label_rows(const file_components& found) {
  const texts ids = spelled(found.ids);
  std::string rows = "vertex,component\n";
  for (std::size_t i = 0; i < ids.size(); ++i)
    rows += ids[i] + "," + ids[found.labels[0][i]] + "\n";
  std::erase(rows, '"');
  return rows;
}

// Its warnings, or its refusal, go to `messages` as ccomp prints them.
template <class Read>
auto as_ccomp_would(std::string& messages, const Read& read) {
  graph_options options;
  options.on_warning = [&](const read_warning& each) {
    messages +=
        std::string("ccomp: warning: ") + input_error(each.file, each.line, each.message).what();
    messages += '\n';
  };
  try {
    return std::optional(read(options));
  } catch (const input_error& failure) {
    messages += std::string("ccomp: ") + failure.what() + '\n';
    return decltype(std::optional(read(options)))();
  }
}

void expect_what_ccomp_gives(const any_backend& on, const std::string& path) {
  SCOPED_TRACE(path);
  outcome run = run_app({"ccomp", path, "--backend", "cpu", "--quiet", "--labels", "-"});
  std::erase(run.out, '"');
  std::string streamed_messages;
  std::string read_messages;
  const auto found = as_ccomp_would(streamed_messages, [&](const graph_options& options) {
    return components_of_files(on, {path}, options);
  });
  const auto read = as_ccomp_would(
      read_messages, [&](const graph_options& options) { return read_edges(path, options); });
  EXPECT_EQ(streamed_messages, run.err);
  EXPECT_EQ(read_messages, run.err);
  ASSERT_EQ(found.has_value(), run.status == 0);
  if (!found || !read) return;
  EXPECT_TRUE(label_rows(*found) == run.out);
  EXPECT_TRUE(read->ids == found->ids);
  EXPECT_EQ(std::ssize(read->graph.edges), found->edges);
  EXPECT_TRUE(oracles::boost_components(read->graph.borrow()) == found->labels[0]);
}

template <class B>
using components_of_files_test = backend_test<B>;
TYPED_TEST_SUITE(components_of_files_test, backends, backend_names);

TYPED_TEST(components_of_files_test, gives_what_ccomp_gives_on_a_large_set_of_cases) {
  const auto rows = read_table(source_path("tests/cases/cases.tsv"));
  ASSERT_FALSE(rows.empty());
  for (const auto& row : rows) {
    expect_what_ccomp_gives(this->on(), source_path("tests/cases") / row.at("file"));
  }
  const scratch_folder folder;
  expect_what_ccomp_gives(this->on(), folder.write("snap", "# Nodes: 9 Edges: 1\n1 2\n"));
  expect_what_ccomp_gives(this->on(), folder.write("empty", "source,target\n"));
}

TYPED_TEST(components_of_files_test, gives_what_ccomp_gives_on_a_large_corpus) {
  const auto folder = corpus_folder();
  if (!folder) GTEST_SKIP() << "SKERRY_CORPUS is not set";
  const auto rows = read_table(*folder / "graphs.tsv");
  ASSERT_FALSE(rows.empty());
  for (const auto& row : rows) expect_what_ccomp_gives(this->on(), *folder / row.at("file"));
}

TYPED_TEST(components_of_files_test, joins_files_at_each_threshold) {
  const scratch_folder folder;
  const std::vector thresholds{0.75, 0.25, 1.0};
  for (const id_form form : {id_form::numbers, id_form::text, id_form::bipartite}) {
    const sample_graph sample(form, 300, 5);
    const texts paths{folder.write("a", sample.part(0, 100).file()),
                      folder.write("b", sample.part(100, 300).file())};
    graph_options options = weighted_by("3");
    options.chunk_bytes = 0;
    int warnings = 0;
    options.on_warning = [&](const read_warning& each) {
      warnings += each.message.starts_with("dropped") ? 1 : 0;
    };
    const auto found = components_of_files(this->on(), paths, options, thresholds);
    EXPECT_EQ(warnings, 1);
    EXPECT_EQ(found.edges, 300);
    const texts ids = spelled(found.ids);
    const std::vector<vertex_t> vertices = sample.vertices();
    ASSERT_EQ(ids.size(), vertices.size());
    ASSERT_EQ(found.labels.size(), thresholds.size());
    for (std::size_t at = 0; at < thresholds.size(); ++at) {
      const std::vector<vertex_t> expected = sample.labels(thresholds[at]);
      for (std::size_t i = 0; i < ids.size(); ++i) {
        ASSERT_EQ(ids[i], sample.ids[vertices[i]]);
        ASSERT_EQ(ids[found.labels[at][i]], sample.ids[expected[vertices[i]]]);
      }
    }
  }
}

TYPED_TEST(components_of_files_test, refuses_thresholds_that_mean_nothing) {
  const scratch_folder folder;
  const texts paths{folder.write("a", "1 2 0.5\n")};
  const auto at = [&](const graph_options& options, const std::vector<double>& thresholds) {
    return [=, this] { components_of_files(this->on(), paths, options, thresholds); };
  };
  EXPECT_THAT(at({}, {0.5}), is_refused("needs --weight"));
  EXPECT_THROW(at(weighted_by("3"), {0.5, 0.5})(), input_error);
  EXPECT_THROW(at(weighted_by("3"), {std::nan("")})(), input_error);
}

TEST(read_edges_test, keeps_the_order_and_weights_which_write_edges_keeps_too) {
  const scratch_folder folder;
  for (const id_form form : {id_form::numbers, id_form::text, id_form::bipartite}) {
    const sample_graph sample(form, 3000, 7);
    texts expected;
    for (const sample_edge& each : sample.edges) {
      expected.push_back(sample.ids[each.source] + "|" + sample.ids[each.target] + "|" +
                         std::to_string(each.weight));
    }
    const file_graph read = read_edges(folder.write("a", sample.file()), weighted_by("3"));
    EXPECT_EQ(rows_of(read), expected);
    const std::string copy = folder.path() / "copy.csv";
    write_edges(cpu(3), copy, read.ids, read.graph.borrow(), read.weights);
    EXPECT_EQ(rows_of(read_edges(copy, weighted_by("weight"))), expected);
  }
}

TEST(read_edges_test, gives_ids_the_narrowest_type_that_holds_all) {
  const scratch_folder folder;
  const auto ids_of = [&](const std::string& text) {
    return read_edges(folder.write("a", text)).ids;
  };
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  EXPECT_EQ(ids_of(""), id_list());
  EXPECT_EQ(ids_of("9223372036854775807 -3\n"), id_list(std::vector<std::int64_t>{-3, most}));
  EXPECT_EQ(ids_of("9223372036854775808 3\n"), id_list(std::vector<std::uint64_t>{3, 1UL << 63}));
  EXPECT_EQ(ids_of("9223372036854775808 -3\n"), id_list(texts{"-3", "9223372036854775808"}));
  EXPECT_EQ(ids_of("10 9\n5 ash\n"), id_list(texts{"5", "9", "10", "ash"}));
  EXPECT_EQ(ids_of("% bip\n1 1\n"), id_list(texts{"left:1", "right:1"}));
}

TEST(read_edges_test, refuses_options_that_no_flag_could_give) {
  graph_options options;
  options.separator = '"';
  EXPECT_THAT([&] { read_edges(source_path("datasets/samples/edges.txt"), options); },
              is_refused("separator"));
  options = {};
  options.skip = -1;
  EXPECT_THAT([&] { read_edges(source_path("datasets/samples/edges.txt"), options); },
              is_refused("skip"));
}

TEST(write_edges_test, keeps_an_edge_that_spells_the_header) {
  const scratch_folder folder;
  const std::string path = folder.path() / "a.csv";
  const std::vector<edge> edges{{0, 1}, {1, 0}};
  write_edges(cpu(), path, texts{"source", "target"}, {2, edges});
  EXPECT_THAT(rows_of(read_edges(path)), ElementsAre("source|target", "target|source"));
}

TEST(write_edges_test, leaves_no_file_for_arguments_that_do_not_fit) {
  const scratch_folder folder;
  const std::string path = folder.path() / "a.csv";
  const auto writing = [&](const texts& ids, edge link, const std::vector<double>& weights) {
    return [=] { write_edges(cpu(), path, ids, {2, std::span(&link, 1)}, weights); };
  };
  EXPECT_THAT(writing({"a"}, {0, 0}, {}), is_refused("ids for 2 vertices"));
  EXPECT_THAT(writing({"a", "b"}, {0, 2}, {}), is_refused("vertex 2"));
  EXPECT_THAT(writing({"a", "b"}, {-1, 0}, {}), is_refused("vertex -1"));
  EXPECT_THAT(writing({"a", ""}, {0, 1}, {}), is_refused("0 bytes"));
  EXPECT_THAT(writing({"a", "b"}, {0, 1}, {1, 2}), is_refused("2 weights"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(read_any_matrix_test, follows_the_field) {
  const scratch_folder folder;
  const auto read = [&](const std::string& field, const std::string& value) {
    return read_any_matrix(folder.write(
        "a", "%%MatrixMarket matrix coordinate " + field + " general\n2 2 1\n2 1 " + value + "\n"));
  };
  EXPECT_EQ(std::get<0>(read("integer", "7")).values[0], 7);
  EXPECT_EQ(std::get<1>(read("complex", "7 -2")).values[0], std::complex<double>(7, -2));
}

TEST(fastest_backend_test, is_the_cpu_for_a_small_file_a_pipe_or_no_file) {
  graph_options options;
  options.threads = 5;
  for (const std::string& path : texts{source_path("datasets/samples/edges.txt"), "-", "none"}) {
    EXPECT_EQ(std::get<cpu>(fastest_backend_for({path}, options)).threads(), 5);
  }
}

}  // namespace
}  // namespace skerry::test
