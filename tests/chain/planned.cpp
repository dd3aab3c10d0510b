#include "chain/planned.hpp"

#include "oracles/chain_reference.hpp"
#include "support/random_matrices.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace skerry::test {

template <scalar T, backend B>
planned<T, B>::planned(const B& on, problem<T> given, chain_options options, offset_width width)
    : on_(on), problem_(std::move(given)), plan_(on, upload(width), options) {}

template <scalar T, backend B>
std::vector<chain_stage<T, B>> planned<T, B>::upload(offset_width width) {
  for (const host_matrix<T>& matrix : problem_.matrices) {
    const std::vector<std::int64_t> wide(matrix.offsets.begin(), matrix.offsets.end());
    matrices_.push_back({to_backend(on_, matrix.borrow()), to_backend(on_, wide)});
  }
  std::vector<chain_stage<T, B>> stages;
  for (const step& each : problem_.steps) {
    const auto& [narrow, wide_offsets] = matrices_[each.matrix];
    const csr_view<T, B, std::int64_t> wide{narrow.rows, narrow.columns, wide_offsets,
                                            narrow.column_indices, narrow.values};
    const auto stage =
        width == offset_width::wide ? chain_stage<T, B>(wide) : chain_stage<T, B>(narrow);
    stages.push_back(each.transposed ? transposed(stage) : stage);
  }
  return stages;
}

template <scalar T, backend B>
std::string planned<T, B>::layouts() const {
  std::string names;
  for (const stage_plan& stage : plan_.stages()) names += '[' + stage.layout + ']';
  return names;
}

template <scalar T, backend B>
testing::AssertionResult planned<T, B>::uses(std::string_view name) const {
  return testing::AssertionResult(layouts().find(name) != std::string::npos)
         << "the plan is " << layouts() << ": " << plan_.stages().front().reason;
}

template <scalar T, backend B>
operands<T> planned<T, B>::plain_operands(std::uint64_t seed) const {
  operands<T> result;
  result.x = random_values<T>(plan_.columns(), seed);
  result.y.assign(plan_.rows(), T(NAN));
  return result;
}

template <scalar T, backend B>
operands<T> planned<T, B>::full_operands(std::uint64_t seed) const {
  operands<T> result = plain_operands(seed);
  const std::vector<T> factors = random_values<T>(2, seed + 1);
  result.alpha = factors[0] + T(2);
  result.beta = factors[1] - T(2);
  result.y = random_values<T>(plan_.rows(), seed + 2);
  if (plan_.rows() == plan_.columns()) result.diagonal = random_values<T>(plan_.rows(), seed + 3);
  return result;
}

template <scalar T, backend B>
std::vector<T> planned<T, B>::product(const operands<T>& given) {
  std::vector<T> before = given.y;
  if (given.in_place) {
    before.resize(std::max(given.x.size(), given.y.size()));
    std::ranges::copy(given.x, before.begin());
  }
  auto room = to_backend(on_, before);
  auto separate_x = to_backend(on_, given.x);
  const view<const T, B> x =
      (given.in_place ? room : separate_x).borrow().subview(0, given.x.size());
  const view<T, B> y = room.borrow().subview(0, given.y.size());
  if (given.alpha == T(1) && given.beta == T(0) && given.diagonal.empty()) {
    plan_.apply(x, y);
  } else {
    const auto diagonal = to_backend(on_, given.diagonal);
    plan_.apply(x, y, {given.alpha, given.beta, diagonal});
  }
  return to_host(on_, y);
}

template <scalar T, backend B>
testing::AssertionResult planned<T, B>::multiplies(const operands<T>& given) {
  std::vector<chain_stage<T, cpu>> stages;
  for (const step& each : problem_.steps) {
    stages.emplace_back(problem_.matrices[each.matrix].borrow()).transposed = each.transposed;
  }
  const auto reference = oracles::chain_reference<T>(
      cpu(1), stages, given.x, {given.alpha, given.beta, given.diagonal}, given.y);
  const std::vector<T> y = product(given);
  const auto row = oracles::first_wrong_row<T>(reference, y);
  if (!row) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << layouts() << " with alpha " << given.alpha << " and beta " << given.beta << " gives "
         << y[*row] << " in row " << *row << " of " << y.size() << ", not " << reference[*row].value
         << " to within " << reference[*row].bound;
}

template <scalar T, backend B>
testing::AssertionResult planned<T, B>::multiplies() {
  const testing::AssertionResult first = multiplies(plain_operands());
  return first ? multiplies(full_operands(7)) : first;
}

template <scalar T, backend B>
bool planned<T, B>::update(const problem<T>& changed) {
  problem_ = changed;
  for (std::size_t k = 0; k < matrices_.size(); ++k) {
    copy(on_, problem_.matrices[k].borrow().values, matrices_[k].narrow.values.borrow());
  }
  return plan_.update_values();
}

template class planned<float, cpu>;
template class planned<double, cpu>;
template class planned<std::complex<float>, cpu>;
template class planned<std::complex<double>, cpu>;
#if SKERRY_HAS_CUDA
template class planned<float, gpu>;
template class planned<double, gpu>;
template class planned<std::complex<float>, gpu>;
template class planned<std::complex<double>, gpu>;
#endif

}  // namespace skerry::test
