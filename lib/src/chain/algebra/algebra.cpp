// Makes chains from chains. Nothing is planned here, and what has been is shared.
#include "chain/algebra/expression.hpp"

#include <algorithm>

namespace skerry {
namespace detail {

// Reaches a chain's expression.
struct chain_access {
  template <scalar T, backend B>
  static const std::shared_ptr<expression<T, B>>& of(const chain<T, B>& product) {
    return product.plan_;
  }
  template <scalar T, backend B>
  static chain<T, B> make(formula<T, B> what) {
    return chain<T, B>(std::make_shared<expression<T, B>>(std::move(what)));
  }
};

namespace {

template <scalar T, backend B>
const formula<T, B>& formula_of(const chain<T, B>& product) {
  return chain_access::of(product)->what();
}

template <scalar T, backend B>
std::string shape_of(const formula<T, B>& what) {
  return std::to_string(what.rows) + " x " + std::to_string(what.columns);
}

// A formula with no addends yet, for what is made from both.
template <scalar T, backend B>
formula<T, B> joined(const formula<T, B>& a, const formula<T, B>& b) {
  if constexpr (!std::same_as<B, cpu>) {
    if (a.on.device() != b.on.device() || a.on.stream() != b.on.stream()) {
      throw input_error("chains on different devices or streams cannot be combined");
    }
  }
  formula<T, B> result{a.on, a.rows, b.columns, {}, a.clocks};
  result.clocks.insert(b.clocks.begin(), b.clocks.end());
  return result;
}

// The same formula with `change` made to each scale and to each operand.
template <scalar U, scalar T, backend B, class Change>
formula<U, B> mapped(const formula<T, B>& what, bool transposes, const Change& change) {
  formula<U, B> result{what.on, what.rows, what.columns, {}, what.clocks};
  if (transposes) std::swap(result.rows, result.columns);
  for (const addend<T, B>& each : what.addends) {
    auto& factors = result.addends.emplace_back(addend<U, B>{change(each.scale), {}}).factors;
    for (const factor<T, B>& part : each.factors) {
      factor<U, B>& own = factors.emplace_back(factor<U, B>{{}, nullptr, part.times});
      if (part.inner) {
        own.inner =
            std::make_shared<expression<U, B>>(mapped<U>(part.inner->what(), transposes, change));
      }
      for (const operand<T, B>& matrix : part.matrices) {
        if (transposes && !matrix.transposed) check_transposable(matrix.given(), "a matrix");
        own.matrices.push_back(
            {change(matrix.matrix), matrix.transposed != transposes, matrix.options});
      }
      if (transposes) std::ranges::reverse(own.matrices);
    }
    if (!transposes) continue;
    std::ranges::reverse(factors);
    // The scale goes with the factor that was last, and is now first.
    if (U& scale = result.addends.back().scale; scale != U{1} && factors.size() > 1) {
      const factor<U, B>& first = factors.front();
      const index_t rows = first.inner ? first.inner->what().rows : first.matrices.back().rows();
      formula<U, B> scaled{
          what.on, rows, result.columns, {{std::exchange(scale, 1), {first}}}, what.clocks};
      factors.front() = {{}, std::make_shared<expression<U, B>>(std::move(scaled))};
    }
  }
  return result;
}

// To a wider scalar, or from a complex one to its conjugate.
template <scalar U>
struct conversion {
  template <scalar T>
  U operator()(T scale) const {
    if constexpr (std::same_as<T, U>) return std::conj(scale);
    return U(scale);
  }
  template <scalar T, backend B>
  std::shared_ptr<source_matrix<U, B>> operator()(
      const std::shared_ptr<source_matrix<T, B>>& matrix) const {
    return {matrix, &matrix->template converted<U>()};
  }
};

// A scale must apply before any later factor does, or a product in between might overflow.
template <scalar T, backend B>
addend<T, B> as_one_addend(const std::shared_ptr<expression<T, B>>& whole, bool is_last) {
  const auto& addends = whole->what().addends;
  const bool is_one = addends.size() == 1 && (is_last || addends.front().scale == T{1});
  return is_one ? addends.front() : addend<T, B>{1, {{{}, whole}}};
}

template <scalar T, backend B>
const operand<T, B>* only_matrix(const addend<T, B>& each) {
  const bool has_one = each.factors.size() == 1 && each.factors.front().matrices.size() == 1;
  return has_one ? &each.factors.front().matrices.front() : nullptr;
}

// Two matrices with one pattern are added once, so that a product reads one matrix and not two.
template <scalar T, backend B>
bool absorb(const B& on, addend<T, B>& into, const addend<T, B>& other) {
  if (only_matrix(into) == nullptr || only_matrix(other) == nullptr) return false;
  const operand<T, B> a = *only_matrix(into);
  const operand<T, B> b = *only_matrix(other);
  if (a.transposed != b.transposed || !are_one_pattern<B>(on, a.given(), b.given())) return false;
  std::vector<typename source_matrix<T, B>::term> terms;
  const auto add = [&](T scale, const std::shared_ptr<source_matrix<T, B>>& matrix) {
    const auto same =
        std::ranges::find(terms, matrix, [](const auto& each) { return each.second; });
    same != terms.end() ? void(same->first += scale) : terms.push_back({scale, matrix});
  };
  for (const auto& [scale, matrix] : {std::pair(into.scale, a.matrix), {other.scale, b.matrix}}) {
    if (matrix->terms().empty()) add(scale, matrix);
    for (const auto& [own, part] : matrix->terms()) add(scale == T{1} ? own : scale * own, part);
  }
  if (terms.size() == 1) {
    into.scale = terms.front().first;
  } else {
    auto sum = std::make_shared<source_matrix<T, B>>(on, std::move(terms));
    into = {1, {{{{std::move(sum), a.transposed, a.options}}}}};
  }
  return true;
}

}  // namespace
}  // namespace detail

using detail::chain_access;

template <scalar T, backend B>
chain<T, B> transposed(const chain<T, B>& product) {
  return chain_access::make(detail::mapped<T>(detail::formula_of(product), true, std::identity()));
}

template <scalar T, backend B>
chain<T, B> adjoint(const chain<T, B>& product) {
  if constexpr (std::floating_point<T>) {
    return transposed(product);
  } else {
    const auto& what = detail::formula_of(product);
    const detail::turn_guard turn(what.clocks);
    return chain_access::make(detail::mapped<T>(what, true, detail::conversion<T>()));
  }
}

template <scalar U, scalar T, backend B>
  requires wider_than<U, T>
chain<U, B> promoted(const chain<T, B>& product) {
  const auto& what = detail::formula_of(product);
  const detail::turn_guard turn(what.clocks);
  return chain_access::make(detail::mapped<U>(what, false, detail::conversion<U>()));
}

template <scalar T, backend B>
chain<T, B> operator*(const chain<T, B>& second, const chain<T, B>& first) {
  const auto& left = detail::formula_of(second);
  const auto& right = detail::formula_of(first);
  if (left.columns != right.rows) {
    throw input_error("a chain of " + detail::shape_of(left) + " cannot multiply one of " +
                      detail::shape_of(right));
  }
  auto product = detail::as_one_addend(chain_access::of(first), false);
  const auto later = detail::as_one_addend(chain_access::of(second), true);
  product.scale = later.scale;
  for (const auto& part : later.factors) {
    // Neighbouring matrices are planned together, so B M B^T is found across the two chains.
    if (part.inner || product.factors.empty() || product.factors.back().inner) {
      product.factors.push_back(part);
    } else {
      std::ranges::copy(part.matrices, std::back_inserter(product.factors.back().matrices));
    }
  }
  auto result = detail::joined(left, right);
  result.addends.push_back(std::move(product));
  return chain_access::make(std::move(result));
}

template <scalar T, backend B>
chain<T, B> operator*(std::type_identity_t<T> scale, const chain<T, B>& product) {
  auto result = detail::formula_of(product);
  for (auto& each : result.addends) each.scale = each.scale == T{1} ? scale : scale * each.scale;
  return chain_access::make(std::move(result));
}

template <scalar T, backend B>
chain<T, B> operator+(const chain<T, B>& a, const chain<T, B>& b) {
  const auto& left = detail::formula_of(a);
  const auto& right = detail::formula_of(b);
  if (left.rows != right.rows || left.columns != right.columns) {
    throw input_error("a chain of " + detail::shape_of(left) + " cannot be added to one of " +
                      detail::shape_of(right));
  }
  auto result = detail::joined(left, right);
  result.addends = left.addends;
  for (const auto& other : right.addends) {
    const auto absorbs = [&](auto& each) { return detail::absorb(result.on, each, other); };
    if (std::ranges::none_of(result.addends, absorbs)) result.addends.push_back(other);
  }
  return chain_access::make(std::move(result));
}

template <scalar T, backend B>
chain<T, B> power(const chain<T, B>& product, std::int64_t times) {
  auto result = detail::formula_of(product);
  if (result.rows != result.columns) {
    throw input_error("a power needs a square chain, but this one is " + detail::shape_of(result));
  }
  if (times < 0)
    throw input_error("a chain has no power " + std::to_string(times) +
                      ", as it cannot be inverted");
  if (times == 0) result.addends = {{}};
  if (times > 1) result.addends = {{1, {{{}, chain_access::of(product), times}}}};
  return chain_access::make(std::move(result));
}

#define SKERRY_INSTANTIATE(T, B)                                          \
  template chain<T, B> transposed(const chain<T, B>&);                    \
  template chain<T, B> adjoint(const chain<T, B>&);                       \
  template chain<T, B> operator*(const chain<T, B>&, const chain<T, B>&); \
  template chain<T, B> operator* <T, B>(T, const chain<T, B>&);           \
  template chain<T, B> operator+(const chain<T, B>&, const chain<T, B>&); \
  template chain<T, B> power(const chain<T, B>&, std::int64_t);
SKERRY_FOR_EACH_SCALAR_AND_BACKEND

#define SKERRY_PROMOTE_ON_CPU(From, To) \
  template chain<To, cpu> promoted<To>(const chain<From, cpu>&);
SKERRY_FOR_EACH_PROMOTION(SKERRY_PROMOTE_ON_CPU)
#if SKERRY_HAS_CUDA
#define SKERRY_PROMOTE_ON_GPU(From, To) \
  template chain<To, gpu> promoted<To>(const chain<From, gpu>&);
SKERRY_FOR_EACH_PROMOTION(SKERRY_PROMOTE_ON_GPU)
#endif

}  // namespace skerry
