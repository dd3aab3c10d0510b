// Every output has the same bytes on each back end and for any number of threads.
#include <skerry/jobs.hpp>

#include "formats/bytes/packing.hpp"
#include "streaming/text_words.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

namespace skerry::test {
namespace {

using speller = std::function<std::string(std::uint64_t)>;

template <class B>
class same_bytes : public backend_test<B> {
 protected:
  std::vector<std::string> outputs_on(components_request request, const any_backend& backend,
                                      int threads, std::size_t chunk_bytes = 20'000) const {
    const auto path = [&](const char* name) { return std::string(folder.path() / name); };
    const bool is_one_partition = request.thresholds.size() <= 1;
    request.labels = path("labels.csv");
    request.forest = path("forest.csv");
    if (is_one_partition) request.duplicates = path("duplicates.tsv");
    if (is_one_partition) request.largest = path("largest.txt");
    request.backend = backend;
    request.reading.threads = threads;
    request.reading.chunk_bytes = chunk_bytes;
    request.formulas = formula_ids::exact;
    request.force = true;
    find_components(request);
    std::vector<std::string> outputs;
    for (const auto& each : {request.labels, request.forest, request.duplicates, request.largest})
      outputs.push_back(each ? read_file(*each) : "");
    return outputs;
  }

  // Returns the labels.
  std::string expect_same(const std::string& text, components_request request = {},
                          int threads = 3) const {
    request.files = {folder.write("edges.txt", text)};
    const auto expected = outputs_on(request, cpu(1), 1, 0);
    const auto found = outputs_on(request, this->on(), threads);
    for (std::size_t i = 0; i < found.size(); ++i)
      EXPECT_TRUE(found[i] == expected[i]) << "output " << i;
    return found[0];
  }

  scratch_folder folder;
};
TYPED_TEST_SUITE(same_bytes, backends, backend_names);

// A giant component and many small ones, with weights that tie and a comment halfway.
std::string scored_edges(const speller& spell) {
  constexpr int edges = 4000;
  std::mt19937_64 random(edges);
  std::string text = "source,target,score\n";
  for (int i = 0; i < edges; ++i) {
    const std::uint64_t source = random() % 5000;
    const std::uint64_t target = random() % 5000;
    text += fmt::format("{},{},0.{}{}", spell(source), spell(target), random() % 10,
                        i % 7 == 0 ? "\r\n" : "\n");
    if (i == edges / 2) text += "# halfway\n";
  }
  return text;
}

const std::vector<speller> spellers{
    [](std::uint64_t id) { return fmt::format("{}", id * id * id * id * id); },
    [](std::uint64_t id) { return fmt::format("{}", (std::int64_t(id) - 2500) * 1'000'003); },
    [](std::uint64_t id) {
      return fmt::format("{:08x}-{:027x}", id % 50, id * 0x9E3779B97F4A7C15);
    },
    [](std::uint64_t id) { return fmt::format("https://example.org/{}", id); },
    [](std::uint64_t id) {
      return fmt::format("{}{}", id % 3 == 0 ? "" : id % 3 == 1 ? "r" : "\u00E9", id);
    },
    [](std::uint64_t id) { return fmt::format("\"{}{}\"", id % 100 == 0 ? "=a, " : "a", id); }};

TYPED_TEST(same_bytes, for_ids_of_every_kind) {
  for (const speller& spell : spellers) {
    SCOPED_TRACE(spell(100));
    this->expect_same(scored_edges(spell));
  }
}

TYPED_TEST(same_bytes, at_thresholds_of_scores_and_of_distances) {
  for (const bool at_most : {false, true}) {
    for (const auto& thresholds : {std::vector{at_most ? 0.7 : 0.2}, std::vector{0.5, 0.1, 0.8}}) {
      components_request request;
      request.reading.weight = "score";
      request.thresholds = thresholds;
      request.at_most = at_most;
      for (const int kind : {0, 2}) this->expect_same(scored_edges(spellers[kind]), request);
    }
  }
}

TYPED_TEST(same_bytes, when_one_thread_reads_every_chunk) {
  for (const int kind : {0, 2}) this->expect_same(scored_edges(spellers[kind]), {}, 1);
}

TYPED_TEST(same_bytes, for_two_sets_of_ids) {
  components_request request;
  request.reading.bipartite = true;
  for (const int kind : {0, 3}) this->expect_same(scored_edges(spellers[kind]), request);
}

TYPED_TEST(same_bytes, and_texts_that_share_a_hash_never_merge) {
  // A first word that equals the hash's constant makes the word after it count for nothing.
  const auto spell = [](int id) {
    return fmt::format("p{:015}\x15\x7C\x4A\x7F\xB9\x79\x37\x9E{:08}", 0, id);
  };
  const auto hash_of = [&](int id) { return detail::hash_of(spell(id).data(), spell(id).size()); };
  std::string text = "source,target\n";
  std::string labels = "vertex,component\n";
  for (int id = 0; id < 600; id += 2) {
    ASSERT_EQ(hash_of(id + 1), hash_of(0));
    text += fmt::format("{0},{1}\n{1},{0}\n", spell(id), spell(id + 1));
    labels += fmt::format("\"{0}\",\"{0}\"\n\"{1}\",\"{0}\"\n", spell(id), spell(id + 1));
  }
  EXPECT_TRUE(this->expect_same(text) == labels);
}

TYPED_TEST(same_bytes, and_a_bad_line_among_text_ids_gets_the_same_message) {
  components_request request;
  request.files = {this->folder.write("edges.txt", scored_edges(spellers[2]) + "NA,b,0.5\n")};
  EXPECT_THAT(refusal_of([&] { std::ignore = this->outputs_on(request, this->on(), 3); }),
              testing::StartsWith("4003: the id 'NA' is a missing value"));
}

TYPED_TEST(same_bytes, for_a_graph_in_many_files) {
  for (const int kind : {0, 2}) {
    const std::string text = scored_edges(spellers[kind]);
    const std::string header = text.substr(0, text.find('\n') + 1);
    components_request request;
    for (std::size_t at = header.size(), part = 0; at < text.size(); ++part) {
      const std::size_t end = std::min(text.find('\n', at + 3000), text.size() - 1) + 1;
      request.files.push_back(this->folder.write(
          fmt::format("{}.txt", part), (part % 3 == 0 ? header : "") + text.substr(at, end - at)));
      at = end;
    }
    const std::string labels = this->expect_same(text);
    EXPECT_TRUE(this->outputs_on(request, this->on(), 3)[0] == labels);
    request.backend = this->on();
    request.reading.threads = 3;
    request.labels = this->folder.path() / "together.csv";
    find_components(request);
    EXPECT_TRUE(read_file(*request.labels) == labels);
  }
}

}  // namespace
}  // namespace skerry::test
