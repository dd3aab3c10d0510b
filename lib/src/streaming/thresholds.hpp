// Thresholds as levels: the level of a weight is the number of thresholds that it passes.
#pragma once

#include <skerry/error.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace skerry::detail {

// How many of the `rising` thresholds a weight passes. NaN passes none.
constexpr int level_of_weight(double weight, const double* rising, int count) {
  int passed = 0;
  for (int left = count; left > 0; left /= 2) {
    passed += weight >= rising[passed + (left - 1) / 2] ? (left + 1) / 2 : 0;
  }
  return passed;
}

class threshold_levels {
 public:
  explicit threshold_levels(const std::vector<double>& given) : given_(given), rising_(given) {
    if (std::ranges::any_of(given, [](double each) { return std::isnan(each); })) {
      throw input_error("a threshold is NaN");
    }
    std::ranges::sort(rising_);
    if (std::ranges::adjacent_find(rising_) != rising_.end()) {
      throw input_error("a threshold is given twice");
    }
  }

  [[nodiscard]] const std::vector<double>& given() const { return given_; }
  [[nodiscard]] const std::vector<double>& rising() const { return rising_; }
  // The highest level, which edges with no weights have. With no thresholds it is 1.
  [[nodiscard]] int top() const { return std::max(1, static_cast<int>(rising_.size())); }
  // Among a few thresholds, counting is faster on the host than a search with its branches.
  [[nodiscard]] int of_weight(double weight) const {
    constexpr int few = 16;
    if (top() > few) return level_of_weight(weight, rising_.data(), top());
    int level = 0;
    for (const double threshold : rising_) level += weight >= threshold ? 1 : 0;
    return level;
  }
  // Partitions are in the order in which their thresholds were given.
  [[nodiscard]] int of_partition(std::size_t partition) const {
    return given_.empty() ? 1 : of_weight(given_[partition]);
  }

 private:
  std::vector<double> given_;
  std::vector<double> rising_;
};

}  // namespace skerry::detail
