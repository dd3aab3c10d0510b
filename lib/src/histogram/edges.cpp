// Each step here rounds as the same step of `numpy.linspace` does, so none may be fused with
// another.
#include "histogram/edges.hpp"

#include "histogram/slots.hpp"

#include <array>
#include <charconv>
#include <string>

namespace skerry {
namespace detail {
namespace {

// The precision that edges have for values of type `T`.
template <sample T>
using edge_type = std::conditional_t<std::same_as<T, float>, float, double>;

template <std::floating_point Real>
std::string shortest_text(Real number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

void check_bins(std::int64_t bins) {
  if (bins >= 1 && bins <= max_bins) return;
  throw input_error("a histogram has from 1 to " + std::to_string(max_bins) + " bins, not " +
                    std::to_string(bins));
}

// Works in `Real`, and rounds each edge to `Edge`.
template <std::floating_point Edge, std::floating_point Real>
std::vector<double> spread_edges(std::int64_t bins, Real low, Real high) {
  check_bins(bins);
  const std::string range = "the range from " + shortest_text(low) + " to " + shortest_text(high);
  if (!std::isfinite(low) || !std::isfinite(high)) throw input_error(range + " is not finite");
  if (low > high) throw input_error(range + " is reversed");
  if (low == high) {
    low -= Real{0.5};
    high += Real{0.5};
  }
  const Real width = high - low;
  if (std::isinf(width) || std::isinf(static_cast<Edge>(low)) ||
      std::isinf(static_cast<Edge>(high))) {
    throw input_error(range + " is too wide for " + std::to_string(8 * sizeof(Edge)) +
                      "-bit floating point");
  }
  const Real step = width / static_cast<Real>(bins);
  std::vector<double> edges(bins + 1, static_cast<Edge>(high));
  for (std::int64_t i = 0; i < bins; ++i) {
    edges[i] = static_cast<Edge>(static_cast<Real>(i) * step + low);
  }
  if (std::ranges::adjacent_find(edges, std::greater_equal()) != edges.end()) {
    throw input_error(range + " is too narrow for " + std::to_string(bins) +
                      (bins == 1 ? " bin" : " bins") + ": two edges would be equal");
  }
  return edges;
}

}  // namespace

template <sample T>
std::vector<double> edges_between(std::int64_t bins, T least, T greatest) {
  using edge = edge_type<T>;
  return spread_edges<edge>(bins, static_cast<edge>(least), static_cast<edge>(greatest));
}

void check_edges(const std::vector<double>& edges) {
  if (edges.size() < 2) throw input_error("a histogram needs at least two edges");
  check_bins(std::ssize(edges) - 1);
  if (std::ranges::any_of(edges, [](double edge) { return std::isnan(edge); })) {
    throw input_error("an edge is NaN");
  }
  if (const auto fall = std::ranges::is_sorted_until(edges); fall != edges.end()) {
    throw input_error("edges must not fall, but " + shortest_text(fall[0]) + " follows " +
                      shortest_text(fall[-1]));
  }
}

}  // namespace detail

template <sample T>
std::vector<double> even_edges(std::int64_t bins, double low, double high) {
  return detail::spread_edges<detail::edge_type<T>>(bins, low, high);
}

std::vector<double> letter_edges(int width) {
  constexpr int letters = 26;
  if (width < 1 || width > letters) {
    throw input_error("a group has from 1 to 26 letters, not " + std::to_string(width));
  }
  std::vector<double> edges;
  for (int first = 'a'; first <= 'z'; first += width) edges.push_back(first);
  // The last edge is inside its bin, so it must stop short of the byte after `z`.
  edges.push_back('z' + 0.5);
  return edges;
}

#define SKERRY_INSTANTIATE(T)                                               \
  template std::vector<double> even_edges<T>(std::int64_t, double, double); \
  template std::vector<double> detail::edges_between(std::int64_t, T, T);
SKERRY_FOR_EACH_SAMPLE(SKERRY_INSTANTIATE)

}  // namespace skerry
