// A problem copied to a back end and planned there, whose products are held to the reference.
#pragma once

#include <skerry/chain.hpp>

#include "chain/problems.hpp"

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

namespace skerry::test {

enum class offset_width : std::uint8_t { narrow, wide };

// The vectors and terms of one product.
template <scalar T>
struct operands {
  std::vector<T> x;
  T alpha = 1;
  T beta = 0;
  std::vector<T> diagonal;
  // What y holds beforehand: NaN unless it is set, so that a row that is never written shows.
  std::vector<T> y;
  // Whether x and y start at one address. Where both have an item, `y` must hold that of `x`.
  bool in_place = false;
};

template <scalar T, backend B>
class planned {
 public:
  planned(const B& on, problem<T> given, chain_options options,
          offset_width width = offset_width::narrow);

  [[nodiscard]] chain<T, B>& plan() { return plan_; }
  // Whether the layout of some stage has `name` in it.
  [[nodiscard]] testing::AssertionResult uses(std::string_view name) const;

  // A random x, and no more terms.
  [[nodiscard]] operands<T> plain_operands(std::uint64_t seed = 99) const;
  // Random vectors for every term that the chain's shape allows.
  [[nodiscard]] operands<T> full_operands(std::uint64_t seed = 99) const;

  std::vector<T> product(const operands<T>& given);
  testing::AssertionResult multiplies(const operands<T>& given);
  // Twice with different operands, so that whatever one product leaves behind shows in the next.
  testing::AssertionResult multiplies();

  // Overwrites the borrowed values with those of `changed`, and returns `update_values()`.
  bool update(const problem<T>& changed);

 private:
  struct resident_matrix {
    csr_matrix<T, B> narrow;
    array<std::int64_t, B> wide_offsets;
  };

  std::vector<chain_stage<T, B>> upload(offset_width width);
  [[nodiscard]] std::string layouts() const;

  B on_;
  problem<T> problem_;
  std::vector<resident_matrix> matrices_;
  chain<T, B> plan_;
};

// What the name of a forced layout starts with.
constexpr std::string_view name_of(chain_layout layout) {
  switch (layout) {
    case chain_layout::tiles:
      return "tiles";
    case chain_layout::offset_lists:
      return "offset-lists";
    case chain_layout::power_law:
      return "power-law";
    case chain_layout::read_once:
      return "read-once";
    case chain_layout::local_columns:
      return "local-columns";
    case chain_layout::entry_stream:
      return "entry-stream";
    case chain_layout::row_dictionary:
      return "row-dictionary";
    case chain_layout::automatic:
      break;
  }
  return "";
}

// Expects a forced layout to be taken, and to multiply.
template <scalar T, backend B>
void expect_taken(const B& on, const problem<T>& given, chain_layout layout,
                  offset_width width = offset_width::narrow) {
  planned<T, B> subject(on, given, {.layout = layout}, width);
  EXPECT_TRUE(subject.uses(name_of(layout)));
  EXPECT_TRUE(subject.multiplies());
}

// Calls `visit(T{}, width)` for every scalar and offset width.
template <class Visitor>
void for_each_type(const Visitor& visit) {
  for (const offset_width width : {offset_width::narrow, offset_width::wide}) {
    const auto traced = [&](auto zero, const char* name) {
      SCOPED_TRACE(testing::Message() << name << (width == offset_width::wide ? ", wide" : ""));
      visit(zero, width);
    };
    traced(float{}, "float");
    traced(double{}, "double");
    traced(std::complex<float>{}, "complex float");
    traced(std::complex<double>{}, "complex double");
  }
}

}  // namespace skerry::test
