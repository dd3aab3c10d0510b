// What spmv-chain reports, as JSON and for people.
#pragma once

#include "common/report.hpp"
#include "spmv-chain/product.hpp"

#include <fmt/core.h>

#include <span>
#include <string>

namespace skerry::spmv_chain {

// With the fewest digits that tell it from its neighbours.
template <scalar T>
std::string value_text(T value) {
  if constexpr (std::floating_point<T>) {
    return fmt::format("{}", value);
  } else {
    return fmt::format("{}{:+}i", value.real(), value.imag());
  }
}

void report_stages(app::report& report, std::span<const std::string> names,
                   std::span<const stage_plan> stages);

// Adds each stage's bytes and reason to its JSON, and returns the same as text.
std::string explain_stages(app::report& report, std::span<const stage_plan> stages);

// Warns when `y` is not finite.
template <scalar T>
void report_result(app::report& report, const dense_matrix<T>& y);

void report_times(app::report& report, const options& chosen, double read_ms,
                  const measurements& measured);

}  // namespace skerry::spmv_chain
