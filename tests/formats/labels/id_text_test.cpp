#include "read_ids.hpp"

#include <gtest/gtest.h>

namespace skerry::test {
namespace {

using detail::id_kind;
using detail::id_side;
using detail::vertex_id;

std::string written(const vertex_id& id, decltype(detail::append_id) append = detail::append_id) {
  detail::text_block csv;
  append(csv, id);
  return std::string(csv.text());
}

std::string guarded(const vertex_id& id) { return written(id, detail::append_guarded_id); }

TEST(id_text, an_id_is_bare_unless_a_reader_could_mistake_it) {
  EXPECT_EQ(written({id_side::plain, id_kind::natural, ~0ULL, {}}), "18446744073709551615");
  EXPECT_EQ(written({id_side::right, id_kind::negative, 0 - 3ULL, {}}), "right:-3");
  EXPECT_EQ(written(text_id("a long name", id_side::left)), "left:a long name");
  EXPECT_EQ(written(text_id("a,b", id_side::left)), "\"left:a,b\"");
  for (const char* text : {"ash", "007", "a#b", "=1+1", "Ölbaum und Esche"}) {
    EXPECT_EQ(written(text_id(text)), text);
  }
  for (const std::string text : {"NA", "NULL", "NaN", "\\N", "#a", "%a", " a", "a ",
                                 "#a longer one", " a longer one", "a longer one "}) {
    EXPECT_EQ(written(text_id(text)), '"' + text + '"');
  }
}

TEST(id_text, every_byte_is_seen_at_every_place_in_an_id_of_any_length) {
  for (std::size_t length = 1; length <= 50; ++length) {
    for (std::size_t place = 0; place < length; ++place) {
      for (const char byte : {',', ';', '"', '\n', '\x1F', '!', '\x80', '\xFF'}) {
        std::string text;
        for (std::size_t i = 0; i < length; ++i) text += i == place ? byte : char('A' + i);
        std::string expected = text;
        if (byte == '"') expected.insert(place, 1, '"');
        if (byte != '!' && (byte & 0x80) == 0) expected.insert(0, 1, '"').push_back('"');
        ASSERT_EQ(written(text_id(text)), expected);
      }
    }
  }
}

TEST(id_text, a_formula_is_guarded_and_quoted) {
  for (const std::string text : {"=1+1", "+44", "-2+3", "-", "@SUM(A1)", "\t1", "\r1", "\n1",
                                 "  =1", "\uFF1D1", "\uFF0B1", "\uFF0D1", "\uFF201"}) {
    EXPECT_EQ(guarded(text_id(text)), "\"'" + text + '"');
  }
  EXPECT_EQ(guarded(text_id("=A(\"x\")")), "\"'=A(\"\"x\"\")\"");
}

TEST(id_text, only_what_a_spreadsheet_would_run_is_a_formula) {
  for (const char* text :
       {"=1", " \t=A1", "\uFF1D1", "@SUM(A1)", "+LOG10(5)", "-2+cmd|x", "+Sheet!A1"}) {
    EXPECT_TRUE(detail::is_formula(text_id(text))) << text;
  }
  for (const char* text : {"@ann", "@ann (work)", "+44(0)20 7946", "-2.5", "-", "SUM(A1)", "a|b"}) {
    EXPECT_FALSE(detail::is_formula(text_id(text))) << text;
  }
}

TEST(id_text, numbers_and_harmless_text_are_not_guarded) {
  for (const vertex_id& id :
       {vertex_id{id_side::plain, id_kind::negative, 0 - 5ULL, {}}, text_id("-5"), text_id("a=b"),
        text_id("'s-Hertogenbosch"), text_id("  "), text_id("'"), text_id("=1", id_side::left)}) {
    EXPECT_FALSE(detail::is_formula(id)) << shown(id);
    EXPECT_EQ(guarded(id), written(id));
  }
}

TEST(id_text, an_id_that_looks_guarded_gets_a_guard_of_its_own) {
  EXPECT_FALSE(detail::is_formula(text_id("'=1")));
  EXPECT_EQ(guarded(text_id("'=1")), "\"''=1\"");
  EXPECT_EQ(detail::without_guard("''=1"), "'=1");
  EXPECT_EQ(detail::without_guard("'s"), "'s");
}

TEST(id_text, a_users_spelling_follows_the_rules_of_edge_lists) {
  const auto parsed = [](std::string_view text, detail::id_rules rules = {}) {
    return shown(detail::parse_id(text, rules));
  };
  EXPECT_EQ(parsed("7"), "7");
  EXPECT_EQ(parsed("-7"), "-7");
  EXPECT_EQ(parsed("1e+05"), "100000");
  for (const std::string text : {"007", "NA", "1.23457E+11", " 7", "left:7", ""}) {
    EXPECT_EQ(parsed(text), "<" + text + ">");
  }
  EXPECT_EQ(parsed("7", {.text_ids = true}), "<7>");
  EXPECT_EQ(parsed("left:7", {.sided = true}), "L7");
  EXPECT_EQ(parsed("right:left:7", {.sided = true}), "R<left:7>");
  EXPECT_EQ(parsed("right:7", {.text_ids = true, .sided = true}), "R<7>");
  EXPECT_EQ(parsed("7", {.sided = true}), "7");
}

}  // namespace
}  // namespace skerry::test
