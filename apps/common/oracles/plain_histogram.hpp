// A histogram by the definition: one value at a time, compared with the edges as a double.
#pragma once

#include <skerry/histogram.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace skerry::oracles {

template <class Amount>
class plain_histogram {
 public:
  explicit plain_histogram(std::vector<double> edges)
      : edges_(std::move(edges)), amounts_{.bins = std::vector<Amount>(edges_.size() - 1)} {}

  void add(double value, Amount amount = 1) {
    if (std::isnan(value)) {
      amounts_.nan += amount;
    } else if (value < edges_.front()) {
      amounts_.below += amount;
    } else if (value > edges_.back()) {
      amounts_.above += amount;
    } else {
      amounts_.bins[bin_of(value)] += amount;
    }
  }
  [[nodiscard]] const binned<Amount>& amounts() const { return amounts_; }

 private:
  // A guess spares the search only if the definition bears it out.
  [[nodiscard]] std::size_t bin_of(double value) const {
    const double share = (value - edges_.front()) / (edges_.back() - edges_.front());
    const auto bins = static_cast<double>(amounts_.bins.size());
    const auto guess = static_cast<std::size_t>(share * bins < bins ? share * bins : 0);
    if (edges_[guess] <= value && value < edges_[guess + 1]) return guess;
    return std::upper_bound(edges_.begin(), edges_.end() - 1, value) - edges_.begin() - 1;
  }

  std::vector<double> edges_;
  binned<Amount> amounts_;
};

}  // namespace skerry::oracles
