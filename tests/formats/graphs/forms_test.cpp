// Random graphs, written in the forms that people use. An ordinary form must be read rightly and
// silently, and an odd one rightly or not at all.
#include "read_graph.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

namespace skerry::test {
namespace {

using cell_list = std::vector<std::string>;

enum class id_style : std::uint8_t { small, large, uuid, code, email, word, name };

// A table of edges, which a form changes before it is written.
struct table {
  cell_list header;
  std::vector<cell_list> rows;
  std::string separator = ",";
  std::string above;
  std::string below;
  std::string line_end = "\n";
  bool quoted = false;

  void insert_column(std::size_t at, const std::string& name,
                     const std::function<std::string(std::size_t)>& cell) {
    if (!header.empty()) header.insert(header.begin() + std::ptrdiff_t(at), name);
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows[i].insert(rows[i].begin() + std::ptrdiff_t(at), cell(i));
  }
  [[nodiscard]] std::string line(const cell_list& cells) const {
    const std::string mark = quoted ? "\"" : "";
    return fmt::format("{0}{1}{0}{2}", mark, fmt::join(cells, mark + separator + mark), line_end);
  }
  [[nodiscard]] std::string text() const {
    std::string all = above + (header.empty() ? "" : line(header));
    for (const cell_list& cells : rows) all += line(cells);
    return all + below;
  }
};

class maker {
 public:
  explicit maker(unsigned seed) : random_(seed), style_(id_style(seed % 7)) {
    constexpr std::array<std::size_t, 4> sizes{12, 40, 300, 3000};
    const std::size_t edges = sizes[below(sizes.size())];
    std::vector<std::string> ids(2 + edges / (1 + below(2)) * (1 + below(3)));
    for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = make_id(i);
    std::ranges::shuffle(ids, random_);
    // An id of the first edge has another, or plain words there could be a header.
    for (std::size_t i = 0; i < edges; ++i)
      file.rows.push_back(
          {ids[i < 2 ? 0 : below(ids.size())], ids[i < 2 ? i + 1 : below(ids.size())]});
    std::shuffle(file.rows.begin() + 1, file.rows.end(), random_);
    for (const cell_list& ends : file.rows) expected.emplace_back(shown(ends[0]), shown(ends[1]));
    std::ranges::sort(expected);
  }

  void make_ordinary() {
    const std::vector<cell_list> headers{{},
                                         {},
                                         {},
                                         {"source", "target"},
                                         {"from", "to"},
                                         {"id_l", "id_r"},
                                         {"node1", "node2"},
                                         {"Source", "Target"},
                                         {"user_a", "user_b"}};
    file.header = headers[below(headers.size())];
    file.separator = style_ == id_style::name ? pick(random_, {",", "\t", ";"})
                                              : pick(random_, {",", "\t", " ", ";", ", ", "|"});
    file.line_end = pick(random_, {"\n", "\n", "\r\n"});
    file.quoted = below(6) == 0 && file.separator != ", ";
    if (below(2) == 0)
      file.insert_column(2, "weight", [&, whole = below(2) == 0](auto) {
        return whole ? std::to_string(1 + below(5)) : fmt::format("0.{}", 1 + below(99));
      });
    if (below(3) == 0) {
      file.insert_column(file.rows[0].size(), "time", [&, iso = below(2) == 0](std::size_t i) {
        return iso ? fmt::format("2024-03-{}", 10 + below(18)) : std::to_string(1'700'000'000 + i);
      });
    }
    if (below(4) == 0)
      file.above = pick(random_, {"\uFEFF", "# Exported in March\n", "% A graph\n%\n", "\n"});
    if (!file.header.empty() && file.separator == "," && below(4) == 0)
      file.insert_column(0, "", [](std::size_t i) { return std::to_string(i); });
  }

  void make_odd() {
    make_ordinary();
    const std::size_t first = !file.header.empty() && file.header[0].empty() ? 1 : 0;
    const auto name_ends = [&](const char* one, const char* other) {
      if (file.header.empty()) file.header = cell_list(file.rows[0].size(), "value");
      file.header[first] = one;
      file.header[first + 1] = other;
    };
    const std::vector<std::function<void()>> changes{
        [&] {
          file.insert_column(
              first, pick(random_, {"id", "row", "n"}),
              [start = below(2)](std::size_t i) { return std::to_string(start + i); });
        },
        [&] {
          file.insert_column(first + 1, "relation",
                             [&](auto) { return pick(random_, {"likes", "knows", "owns"}); });
        },
        [&] {
          file.insert_column(first, "score",
                             [&](auto) { return fmt::format("0.{}", 1 + below(99)); });
        },
        [&] {
          file.insert_column(first, "day",
                             [&](auto) { return fmt::format("2024-03-{}", 10 + below(18)); });
        },
        [&] { name_ends("buyer", "seller"); },
        [&] { name_ends("Person", "Colleague"); },
        [&] { file.below = fmt::format("({} rows)\n", file.rows.size()); },
        [&] { file.below = fmt::format("\n[{} rows x 2 columns]\n", file.rows.size()); },
        [&] { file.above = "Monthly report\n\n"; },
        [&] {
          file.rows.insert(file.rows.begin(), cell_list(file.rows[0].size(), "------"));
          file.quoted = false;
        },
        [&] {
          for (cell_list& cells : file.rows) cells = {"(" + cells[first], cells[first + 1] + ")"};
          file.header.clear();
        },
        [&] {
          file.rows.push_back(file.rows.back());
          file.rows.back()[first + below(2)] =
              pick(random_, {"None", "nan", "#N/A", "NULL", "\\N"});
          file.quoted = false;
        },
    };
    changes[below(changes.size())]();
  }

  table file;
  std::vector<named_edge> expected;

 private:
  std::size_t below(std::size_t count) { return random_() % count; }

  [[nodiscard]] std::string shown(const std::string& id) const {
    return style_ <= id_style::large ? id : "<" + id + ">";
  }

  static std::string word(std::size_t number) {
    std::string letters;
    for (std::size_t rest = number + 90; rest > 0; rest /= 40)
      letters += {"bdfgklmp"[rest % 8], "aeiou"[rest / 8 % 5]};
    return letters;
  }

  std::string make_id(std::size_t i) {
    const std::array<std::string, 7> spellings{
        std::to_string(i),
        std::to_string(random_() >> 1),
        fmt::format("{:08x}-{:04x}-4{:03x}-a{:03x}-{:012x}", random_() >> 32, random_() >> 48,
                    random_() >> 52, random_() >> 52, random_() >> 16),
        fmt::format("A-{}", 100 + i),
        word(i) + "@example.org",
        word(i),
        "K" + word(i) + " M" + word(i % 7)};
    return spellings[static_cast<std::size_t>(style_)];
  }

  std::mt19937_64 random_;
  id_style style_;
};

void expect_ordinary_forms_read(unsigned first_seed, unsigned end_seed) {
  for (unsigned seed = first_seed; seed < end_seed; ++seed) {
    maker made(seed);
    made.make_ordinary();
    const std::string text = made.file.text();
    const read_graph found = read_text(text);
    EXPECT_TRUE(found.refusal.empty() && found.warnings.empty() && found.edges == made.expected)
        << "seed " << seed << ": " << found.refusal << found.warnings << "\n"
        << text.substr(0, 300);
  }
}

void expect_odd_forms_read_or_refused(unsigned first_seed, unsigned end_seed) {
  unsigned read = 0;
  for (unsigned seed = first_seed; seed < end_seed; ++seed) {
    maker made(seed);
    made.make_odd();
    const std::string text = made.file.text();
    const read_graph found = read_text(text);
    read += found.refusal.empty() ? 1 : 0;
    EXPECT_TRUE(!found.refusal.empty() || found.edges == made.expected) << "seed " << seed << "\n"
                                                                        << text.substr(0, 300);
  }
  // Refusing them all would pass too, and be of no use.
  EXPECT_GT(read, (end_seed - first_seed) * 5 / 14);
}

TEST(forms, that_are_ordinary_are_read_rightly_and_silently) { expect_ordinary_forms_read(0, 140); }

TEST(forms, that_are_odd_are_read_rightly_or_refused) { expect_odd_forms_read_or_refused(0, 280); }

TEST(forms, large_numbers_of_them_fare_the_same) {
  expect_ordinary_forms_read(140, 1400);
  expect_odd_forms_read_or_refused(280, 2800);
}

}  // namespace
}  // namespace skerry::test
