#include "formats/bytes/packing.hpp"
#include "read_graph.hpp"
#include "support/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace skerry::test {
namespace {

// Of any length from one digit to twenty.
std::string random_number(std::mt19937_64& random) {
  const std::uint64_t bits = random();
  return std::to_string(bits >> random() % 64);
}

void expect_same_however_cut(std::mt19937_64& random, const std::string& text,
                             const std::string& name) {
  SCOPED_TRACE(text);
  const read_graph whole = read_text(text, {}, name);
  for (const std::string& stored : {text, gzipped(text)}) {
    const read_graph cut = read_text(stored, random_cut(random), name);
    EXPECT_EQ(cut.in_order(), whole.in_order());
    EXPECT_EQ(cut.warnings, whole.warnings);
    EXPECT_EQ(cut.summary.edges, whole.summary.edges);
  }
}

TEST(chunks_and_threads, change_nothing_in_an_odd_edge_list) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 150; ++trial) {
    const std::string separator = pick(random, {",", "\t", " ", ";"});
    const auto field = [&] {
      if (random() % 200 == 0) return pick(random, {"NA", "", "\"", "\"a\"b", "1.23457E+11"});
      if (random() % 4 != 0) return random_number(random);
      return pick(random, {"ash", "007", "5.0", "-3", "#tag", "# x", "\"a\"\"b\"", "\"1,2\n3,4\"",
                           "\"\n\n\"\"\r\n#\"", "a\"b"});
    };
    std::string text = pick(random, {"", "% 9 9 30\n", "% bip\n"});
    for (int line = 0; line < 30; ++line) {
      for (std::uint64_t more = 1 + random() % 2; more > 0; --more) text += field() + separator;
      text += field();
      text += pick(random, {"\n", "\n", "\r\n", "\r", "\n\n"});
    }
    expect_same_however_cut(random, text, "edges.txt");
  }
}

TEST(chunks_and_threads, change_nothing_in_a_damaged_case) {
  std::mt19937_64 random(2);
  for (const auto& row : read_table(source_path("tests/cases/cases.tsv"))) {
    if (row.at("kind") != "graph" || row.at("file").ends_with(".gz")) continue;
    std::string text = read_file(source_path("tests/cases") / row.at("file"));
    for (int damage = 0; damage < 8; ++damage) {
      expect_same_however_cut(random, text, row.at("file"));
      const std::string inserted =
          pick(random, {"\n", "\r", "\"", " ", ",", "\t", "9", "%", "x", ""});
      const std::size_t at = random() % text.size();
      text.replace(at, random() % 2, inserted);
    }
  }
}

TEST(an_odd_line, means_the_same_far_past_the_head) {
  std::string plain;
  for (int i = 0; i < 9000; ++i) plain += fmt::format("{}\t{}\n", 1000 + i, 1001 + i);
  for (const char* odd : {"7\tash\n", "007\t5.0\n", "7\tNA\n", "7\t\t8\n", "7 8\n", "#7\t8\n",
                          "7\t8\t\"a\n1\t2\"\n", "7\t\"8\n", "\t\t\n"}) {
    SCOPED_TRACE(odd);
    // Line 1 has rules of its own, as it may be a header.
    const std::string first = "1000\t5\n";
    const read_graph early = read_text(fmt::format("{}{}{}", first, odd, plain));
    const read_graph late = read_text(fmt::format("{}{}{}", first, plain, odd));
    if (early.refusal.empty()) {
      EXPECT_EQ(late.outcome(), early.outcome());
    } else {
      EXPECT_EQ("900" + early.refusal, late.refusal);
    }
  }
}

// One way to save a table of edges.
struct style {
  std::string separator;
  std::string line_end;
  bool quote_all = false;
  std::vector<std::size_t> column_order{0, 1, 2};

  [[nodiscard]] std::string line(const std::vector<std::string>& fields) const {
    std::vector<std::string> written;
    for (const std::size_t column : column_order) {
      const std::string& field = fields[column];
      const bool quoted = quote_all || field.find_first_of(separator + "\"") != std::string::npos;
      std::string& out = written.emplace_back(quoted ? "\"" : "");
      for (const char c : field) out.append(c == '"' ? 2 : 1, c);
      if (quoted) out += '"';
    }
    return fmt::format("{}{}", fmt::join(written, separator), line_end);
  }
};

std::string random_preamble(std::mt19937_64& random, const style& saved) {
  std::string text = pick(random, {"", "\xEF\xBB\xBF"});
  for (std::uint64_t titles = random() % 3; titles > 0; --titles) {
    text += pick(random, {"Survey", "Who knows whom, 2024", "Links from Ann to Bo", "", "# note"});
    text += saved.line_end;
  }
  const std::vector<std::string> headers[] = {{"source", "target", "weight"},
                                              {"FROM", "TO", "W"},
                                              {"Source Id", "Target Id", "Score"},
                                              {"id1", "id2", "p"},
                                              {"unique_id_l", "unique_id_r", "match"}};
  return text + saved.line(headers[random() % std::size(headers)]);
}

TEST(a_table, reads_the_same_however_it_is_saved) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 400; ++trial) {
    style saved{.separator = pick(random, {",", "\t", " ", ";", ", ", "  "}),
                .line_end = pick(random, {"\n", "\r\n", "\r"}),
                .quote_all = random() % 4 == 0};
    const bool has_header = random() % 3 != 0;
    if (has_header) std::ranges::shuffle(saved.column_order, random);
    const bool text_ids = random() % 2 == 0;
    const auto id = [&] {
      return text_ids
                 ? pick(random, {"ash", "Reed, Ann", "Cy \"Red\" Lane", "Öl", "a;b", "New York"})
                 : random_number(random);
    };
    const auto name = [&](const std::string& each) { return text_ids ? "<" + each + ">" : each; };

    std::string text = has_header ? random_preamble(random, saved) : "";
    std::vector<named_edge> edges;
    for (int edge = 0; edge < 25; ++edge) {
      const std::vector<std::string> fields{id(), id(), pick(random, {"1", "0.5"})};
      edges.emplace_back(name(fields[0]), name(fields[1]));
      text += saved.line(fields);
    }
    std::ranges::sort(edges);
    SCOPED_TRACE(text);
    const read_graph graph = read_text(text, random_cut(random));
    ASSERT_EQ(graph.refusal, "");
    ASSERT_EQ(graph.edges, edges);
  }
}

TEST(a_consumer, ends_the_read_with_what_it_throws) {
  const scratch_folder folder;
  std::mt19937_64 random(4);
  const std::string path = folder.write("edges.txt", "1 2\n3 4\n5 6\n7 8\n");
  const auto give_up = [](const detail::id_batch& /*batch*/) { throw out_of_memory("full"); };
  EXPECT_THROW(detail::stream_graph(path, random_cut(random), give_up), out_of_memory);
}

}  // namespace
}  // namespace skerry::test
