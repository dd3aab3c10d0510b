// Every method of finding a slot, one value at a time and in blocks, on many random edges.
#include "histogram/samples.hpp"
#include "histogram/slots_cpu.hpp"

#include <set>

namespace skerry::test {
namespace {

using detail::slot_method;

// About even, at any scale and distance from 0, and sometimes whole, uneven or unbounded.
std::vector<double> random_edges(std::mt19937_64& random) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto magnitude = [&] {
    const int exponent = below(8) == 0 ? below(2090) - 1080 : below(3) == 0 ? below(66) : below(9);
    return std::ldexp(below(2) == 0 ? 1 : 1 + below(1000) / 1000.0, exponent - below(2) * below(9));
  };
  const double low = (below(3) - 1) * magnitude();
  const double step = magnitude();
  const double jitter = below(4) == 0 ? below(100) / 100.0 : 0;
  std::vector<double> edges(2 + below(below(10) == 0 ? 1000 : 12));
  for (int i = 0; i < std::ssize(edges); ++i) {
    edges[i] = low + step * (i + jitter * below(100) / 100);
  }
  if (below(10) == 0) edges.front() = -infinity;
  if (below(10) == 0) edges.back() = below(2) == 0 ? infinity : edges.end()[-2];
  return edges;
}

int plain_slot(const std::vector<double>& edges, double value) {
  if (std::isnan(value)) return static_cast<int>(edges.size() + 1);
  const auto passed = std::ranges::upper_bound(edges, value) - edges.begin();
  return static_cast<int>(value == edges.back() ? passed - 1 : passed);
}

template <sample T>
void check_random_edges() {
  std::mt19937_64 random(sizeof(T));
  std::set<slot_method> methods;
  for (int trial = 0; trial < 3000; ++trial) {
    const std::vector<double> edges = random_edges(random);
    std::vector<T> values = around<T>(edges);
    for (std::size_t i = 1; i < edges.size(); ++i) {
      const double inside = std::lerp(edges[i - 1], edges[i], double(random() % 1000) / 1000);
      if (std::isfinite(inside)) values.push_back(saturated<T>(inside));
    }
    const auto thresholds = detail::thresholds_of<T>(edges);
    const auto finder = detail::choose_finder(static_cast<int>(edges.size() - 1), thresholds);
    methods.insert(finder.method);
    std::vector<int> slots(values.size());
    detail::find_slots(finder, values.data(), static_cast<int>(values.size()), slots.data());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const int expected = plain_slot(edges, static_cast<double>(values[i]));
      ASSERT_TRUE(finder(values[i]) == expected && slots[i] == expected)
          << "trial " << trial << ", method " << int(finder.method) << ": " << +values[i]
          << " is in slot " << expected << ", not " << finder(values[i]) << " or " << slots[i];
    }
  }
  EXPECT_EQ(methods.size(), (std::same_as<T, double> ? 2 : 3));
}

TEST(histogram_slots, every_method_agrees_with_a_search_of_the_edges) {
  for_each_sample_type([]<sample T>(T) { check_random_edges<T>(); });
}

}  // namespace
}  // namespace skerry::test
