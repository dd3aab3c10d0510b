// Whatever Skerry writes, it reads back as the same, however much its ids look like something else.
#include <skerry/jobs.hpp>

#include "support/files.hpp"

#include <gtest/gtest.h>

#include <random>

namespace skerry::test {
namespace {

constexpr std::array awkward_ids{
    "source", "target",   "vertex", "component", "weight",     "from",    "to",        "id",
    "NA",     "None",     "-",      "?",         "#N/A",       "#tag",    "%",         "# remark",
    "---",    "(7 rows)", "(1",     "2)",        "[a]",        "a,b",     "a;b",       "a\tb",
    "a b",    " a",       "a|b",    "x::y",      "a\"b",       "a\nb",    "Total",     "name",
    "rows",   "sep=;",    "{}",     "->",        "a:",         "left:1",  "7",         "-3",
    "12",     "0",        "007",    "1.5",       "2024-03-01", "\uFEFFa", "*Vertices", "graph",
    "p",      "c",        "<?xml",  "...",       "+"};

// The graph of a few of those ids, which is given as arrays so that no reader has a say in it.
components_request awkward_graph(unsigned seed) {
  std::mt19937_64 random(seed);
  std::vector<std::string_view> ids(2 + random() % 6);
  for (std::string_view& id : ids) id = awkward_ids[random() % awkward_ids.size()];
  std::vector<id_pair<std::string_view>> pairs{{ids[0], ids[1]}};
  if (seed % 10 == 0) pairs = {{"source", "target"}};
  for (auto more = random() % 8; more > 0; --more)
    pairs.push_back({ids[random() % ids.size()], ids[random() % ids.size()]});
  std::erase_if(pairs, [](const auto& pair) { return pair.first == pair.second; });
  components_request request;
  const bool weighted = seed % 3 == 0;
  request.arrays =
      pair_blocks<std::string_view>{1,
                                    [=](std::int64_t /*block*/, auto& some, auto& weights) {
                                      some = pairs;
                                      for (std::size_t i = 0; weighted && i < pairs.size(); ++i)
                                        weights.push_back(1.0 / double(1 + i));
                                    },
                                    weighted};
  request.keep_forest = true;
  request.reading.threads = 1;
  return request;
}

// Fails the test with the file, if reading it throws.
void expect_same(const components_request& again, const components_result& written,
                 const std::string& path) {
  try {
    const components_result found = find_components(again);
    EXPECT_TRUE(found.ids == written.ids && found.labels == written.labels) << read_file(path);
    if (!again.keep_forest) return;
    EXPECT_TRUE(found.forest == written.forest && found.forest_weights == written.forest_weights)
        << read_file(path);
  } catch (const error& failure) {
    // The one question that is left: such ids needed --columns to be read in the first place.
    if (std::string_view(failure.what()).find("seem to list the neighbours") !=
            std::string_view::npos &&
        !again.reading.columns) {
      components_request vouched = again;
      vouched.reading.columns = {"source", "target"};
      return expect_same(vouched, written, path);
    }
    ADD_FAILURE() << failure.what() << "\n" << read_file(path);
  }
}

TEST(what_is_written, reads_back_as_the_same) {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    const scratch_folder folder;
    const std::string extension = seed % 2 == 0 ? ".csv" : ".tsv";
    const std::string forest = folder.path() / ("forest" + extension);
    const std::string labels = folder.path() / ("labels" + extension);
    components_request request = awkward_graph(seed);
    request.reading.missing = missing_ids::keep;
    request.forest = forest;
    request.labels = labels;
    const components_result written = find_components(request);

    components_request of_labels;
    of_labels.previous = labels;
    of_labels.reading.bipartite = false;
    expect_same(of_labels, written, labels);

    components_request of_edges;
    of_edges.keep_forest = true;
    if (!written.forest_weights.empty()) of_edges.reading.weight = "weight";
    const std::string edges = folder.path() / ("edges" + extension);
    write_edges(cpu(1), edges, written.ids, {vertex_t(written.labels[0].size()), written.forest},
                written.forest_weights);
    for (const std::string& path : {forest, edges}) {
      of_edges.files = {path};
      expect_same(of_edges, written, path);
    }
  }
}

}  // namespace
}  // namespace skerry::test
