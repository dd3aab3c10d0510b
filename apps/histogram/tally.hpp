// Counts values that are in host memory, on either back end.
#pragma once

#include "histogram/options.hpp"
#include "oracles/plain_histogram.hpp"

#include <skerry/histogram.hpp>

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <string>

namespace skerry::histogram_app {

struct result {
  std::vector<double> edges;
  binned<std::uint64_t> counts;
  std::optional<binned<double>> weights;
};

// What `--verify` compares with.
class plain_tally {
 public:
  explicit plain_tally(const std::vector<double>& edges, bool weighted) : counts_(edges) {
    if (weighted) weights_.assign(2, oracles::plain_histogram<double>(edges));
  }

  template <sample T>
  void add(std::span<const T> values, std::span<const double> weights) {
    for (const T value : values) counts_.add(value);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      weights_.front().add(values[i], weights[i]);
      weights_.back().add(values[i], std::abs(weights[i]));
    }
  }

  [[nodiscard]] std::optional<std::string> difference_from(const result& found) const {
    if (found.counts != counts_.amounts()) return "the counts are not those of a plain loop";
    for (std::size_t bin = 0; found.weights && bin < found.counts.bins.size(); ++bin) {
      const double sum = found.weights->bins[bin];
      const double expected = weights_.front().amounts().bins[bin];
      // As far as two orders of adding can round apart.
      const double bound = weights_.back().amounts().bins[bin] *
                           static_cast<double>(found.counts.bins[bin]) *
                           std::numeric_limits<double>::epsilon();
      if (std::isfinite(bound) && (std::isnan(sum) || std::abs(sum - expected) > bound)) {
        return fmt::format("bin {} weighs {}, but {} by a plain loop", bin + 1, sum, expected);
      }
    }
    return std::nullopt;
  }

 private:
  oracles::plain_histogram<std::uint64_t> counts_;
  // The sums of the weights and of their magnitudes, if there are weights.
  std::vector<oracles::plain_histogram<double>> weights_;
};

template <sample T, backend B>
class tally {
 public:
  tally(const B& on, const options& chosen, std::vector<double> edges)
      : on_(on),
        weighted_(chosen.reading.weights.has_value()),
        counter_(on, std::move(edges), {chosen.strategy}) {
    if (chosen.common.verify) plain_.emplace(counter_.edges(), weighted_);
  }

  void add(std::span<const T> values, std::span<const double> weights) {
    if (weighted_) {
      counter_.add(resident(values), resident(weights));
    } else {
      counter_.add(resident(values));
    }
    if (plain_) plain_->add(values, weights);
  }

  [[nodiscard]] result found() const {
    return {counter_.edges(), counter_.counts(),
            weighted_ ? std::optional(counter_.weights()) : std::nullopt};
  }
  // Set under `--verify`.
  [[nodiscard]] const std::optional<plain_tally>& plain() const { return plain_; }

 private:
  template <class Item>
  [[nodiscard]] auto resident(std::span<const Item> items) const {
    if constexpr (std::same_as<B, cpu>) {
      return items;
    } else {
      return to_backend(on_, items);
    }
  }

  B on_;
  bool weighted_;
  histogram<T, B> counter_;
  std::optional<plain_tally> plain_;
};

}  // namespace skerry::histogram_app
