// A small square chain for every engine and layout, each with rows that take its rarer paths.
#pragma once

#include "chain/planned.hpp"

namespace skerry::test {

template <scalar T>
struct showcase {
  std::string name;
  chain_options options;
  // What the name of the planned layout holds.
  std::string_view layout;
  problem<T> given;

  [[nodiscard]] bool is_skerrys() const { return options.engine != chain_engine::cusparse; }
};

// Contacts with joints, fixed bodies, and hubs of more than a warp's worth of tiles.
inline constexpr const char* crowded_contacts = "contacts:200,joints=10,hubs=3";

template <scalar T>
std::vector<showcase<T>> showcases(bool with_cusparse) {
  using make = problems<T>;
  using enum chain_layout;
  constexpr index_t size = 1500;
  const pattern skewed = scattered_rows(power_law_lengths(size, size), size);
  const pattern even = scattered_rows(std::vector(300, 9), 300);
  const pattern odd_rows = scattered_rows({0, 1, 700, 5, 0, 13}, size);
  std::vector<int> runs(150, 2);
  runs[70] = 200;
  const pattern groups = with_rows_shuffled(stacked(grouped_rows(3, 6, runs, size), odd_rows));
  const pattern band = stacked(banded_rows(size - 6, size, {-40, -1, 0, 1, 40}), odd_rows);
  const pattern constraints =
      stacked(grouped_rows(3, 6, std::vector(150, 2), 120), scattered_rows({0, 1, 3, 5}, 120));
  const auto forced = [](const char* name, chain_layout layout, problem<T> given) {
    return showcase<T>{name, {.layout = layout}, name_of(layout), std::move(given)};
  };
  std::vector<showcase<T>> all{
      {"even CSR", {chain_engine::csr}, "csr", make::single(even)},
      {"skewed CSR", {chain_engine::csr}, "csr", make::single(skewed)},
      forced("tiles", tiles, make::single(squared(groups))),
      forced("offset lists", offset_lists, make::single(band)),
      forced("power law", power_law, make::single(skewed)),
      forced("local columns", local_columns, make::single(skewed)),
      forced("entry stream", entry_stream, make::single(skewed)),
      forced("row dictionary", row_dictionary,
             make::single(banded_rows(300, 300, {-40, -1, 0, 1, 40}))),
      forced("detected B M B^T", read_once, make::generated(crowded_contacts)),
      forced("B M B^T", read_once,
             make::weighted(constraints, diagonal_blocks(120, {1, 1, 1, 3, -6, 6}))),
      forced("A^T A", read_once, make::normal(stacked(even, scattered_rows({0, 300}, 300))))};
  if (with_cusparse)
    all.push_back({"cuSPARSE", {chain_engine::cusparse}, "cusparse", make::single(skewed)});
  return all;
}

// Plans each showcase, expects its layout, and calls `visit(planned, showcase)`.
template <scalar T, backend B, class Visitor>
void for_each_showcase(const B& on, const Visitor& visit,
                       offset_width width = offset_width::narrow) {
  for (const showcase<T>& each : showcases<T>(!std::same_as<B, cpu>)) {
    SCOPED_TRACE(each.name);
    planned<T, B> subject(on, each.given, each.options, width);
    EXPECT_TRUE(subject.uses(each.layout));
    visit(subject, each);
  }
}

}  // namespace skerry::test
