// The `row-dictionary` layout. A stencil with constant coefficients has a few distinct rows, its
// boundaries included, so a row needs only the number of its kind.
#include "chain/stage.hpp"
#ifdef __CUDACC__
#include "chain/row_dictionary/multiply_gpu.cuh"
#else
#include "chain/row_dictionary/multiply_cpu.hpp"
#endif

namespace skerry::detail {
namespace {

// One thread walks a row, so a longer one would keep the rest waiting.
constexpr std::int64_t longest_row = 256;
// With fewer rows of a kind, neighbours would seldom share their terms.
constexpr std::int64_t least_rows_of_a_kind = 64;

template <scalar T>
struct row_items {
  sparse_rows<T> matrix;

  [[nodiscard]] SKERRY_PORTABLE std::uint64_t hash(std::int64_t row) const {
    std::uint64_t hash = 1;
    for (std::int64_t i = matrix.start(row); i < matrix.start(row + 1); ++i) {
      hash = bits_of(matrix.values[i]).hashed(hash + matrix.indices[i] - row);
    }
    return hash;
  }
  [[nodiscard]] SKERRY_PORTABLE bool equal(std::int64_t a, std::int64_t b) const {
    bool equal = matrix.length(a) == matrix.length(b);
    const std::int64_t apart = matrix.start(b) - matrix.start(a);
    for (std::int64_t i = matrix.start(a); equal && i < matrix.start(a + 1); ++i) {
      equal = matrix.indices[i] - a == matrix.indices[i + apart] - b &&
              bits_of(matrix.values[i]) == bits_of(matrix.values[i + apart]);
    }
    return equal;
  }
};

local_array<std::int32_t> first_terms_of(const this_backend& on, row_pattern matrix,
                                         const item_kinds& kinds) {
  const std::uint32_t* examples = kinds.examples.data();
  const auto sums =
      sums_before(on, std::ssize(kinds.examples),
                  [=] SKERRY_PORTABLE(std::int64_t i) { return matrix.length(examples[i]); });
  const std::int64_t* wide = sums.data();
  return tabulate<std::int32_t>(on, std::ssize(sums),
                                [=] SKERRY_PORTABLE(std::int64_t i) { return wide[i]; });
}

local_array<row_reach> reaches_of(const this_backend& on, row_pattern matrix,
                                  const item_kinds& kinds) {
  const std::uint32_t* examples = kinds.examples.data();
  return tabulate<row_reach>(
      on, std::ssize(kinds.examples), [=] SKERRY_PORTABLE(std::int64_t kind) {
        const auto row = static_cast<index_t>(examples[kind]);
        row_reach reach{};
        for (std::int64_t i = matrix.start(row); i < matrix.start(row + 1); ++i) {
          const std::int32_t offset = matrix.indices[i] - row;
          reach = {std::min(reach.least, offset), std::max(reach.most, offset)};
        }
        return reach;
      });
}

template <scalar T>
void copy_terms(const this_backend& on, sparse_rows<T> matrix, const item_kinds& kinds,
                const std::int32_t* first_terms, row_term<number<T>>* terms) {
  const std::uint32_t* examples = kinds.examples.data();
  for_each(on, std::ssize(kinds.examples), [=] SKERRY_PORTABLE(std::int64_t kind) {
    const auto row = static_cast<index_t>(examples[kind]);
    row_term<number<T>>* next = terms + first_terms[kind];
    for (std::int64_t i = matrix.start(row); i < matrix.start(row + 1); ++i) {
      *next++ = {matrix.values[i], matrix.indices[i] - row};
    }
  });
}

template <scalar T>
bool keeps_kinds(const this_backend& on, row_items<T> rows, const item_kinds& kinds) {
  const std::uint32_t* examples = kinds.examples.data();
  const kind_t* of_row = kinds.of_item.data();
  return !first_where(on, rows.matrix.rows, [=] SKERRY_PORTABLE(std::int64_t row) {
    return !rows.equal(examples[of_row[row]], row);
  });
}

template <scalar T>
class row_dictionary_stage final : public stage<T> {
 public:
  row_dictionary_stage(const this_backend& on, sparse_rows<T> matrix, item_kinds kinds)
      : on_(on),
        matrix_(matrix),
        kinds_(std::move(kinds)),
        first_terms_(first_terms_of(on, matrix, kinds_)),
        terms_(on, last_of(on, first_terms_)),
        reaches_(reaches_of(on, matrix, kinds_)) {
    copy_terms(on_, matrix_, kinds_, first_terms_.data(), terms_.data());
  }

  void apply(const number<T>* x, const output<number<T>>& y) override {
    multiply_rows<number<T>>(on_,
                             {matrix_.rows, matrix_.columns, kinds_.of_item.data(),
                              first_terms_.data(), terms_.data(), reaches_.data()},
                             x, y);
  }
  bool refresh() override {
    if (!keeps_kinds<T>(on_, {matrix_}, kinds_)) return false;
    copy_terms(on_, matrix_, kinds_, first_terms_.data(), terms_.data());
    return true;
  }
  [[nodiscard]] std::string layout() const override { return "row-dictionary"; }

 private:
  this_backend on_;
  sparse_rows<T> matrix_;
  item_kinds kinds_;
  local_array<std::int32_t> first_terms_;
  local_array<row_term<number<T>>> terms_;
  local_array<row_reach> reaches_;
};

bool has_long_row(const this_backend& on, row_pattern matrix) {
  const auto is_long = [=] SKERRY_PORTABLE(std::int64_t row) {
    return matrix.length(row) > longest_row;
  };
  return first_where(on, matrix.rows, is_long).has_value();
}

}  // namespace

template <scalar T, backend B>
offer<T, B> offer_row_dictionary(const B& on, sparse_rows<T> matrix, row_coverage wanted) {
  if (has_long_row(on, matrix)) return {};
  auto found = find_kinds(
      on, row_items<T>{matrix}, matrix.rows,
      wanted == row_coverage::where_it_pays ? matrix.rows / least_rows_of_a_kind : most_kinds);
  if (!found) return {};
  const auto kinds = std::make_shared<item_kinds>(std::move(*found));
  return {.taken = {},
          .rows = matrix.rows,
          .entries = matrix.entries,
          .bytes = matrix.rows * std::int64_t{sizeof(kind_t)},
          .reason = "are copies of " + std::to_string(kinds->examples.size()) + " distinct ones",
          .build = [=] {
            return std::make_unique<row_dictionary_stage<T>>(on, matrix, std::move(*kinds));
          }};
}

#define SKERRY_INSTANTIATE(T)                                                               \
  template offer<T, this_backend> offer_row_dictionary(const this_backend&, sparse_rows<T>, \
                                                       row_coverage);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
