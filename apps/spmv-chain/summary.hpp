// What spmv-chain reports, as JSON and for people.
#pragma once

#include "common/report.hpp"
#include "spmv-chain/product.hpp"

#include <fmt/core.h>

#include <functional>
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

// Reports the stages, y and the times, and warns if y is not finite. Under `--verify` it calls
// `find_difference`, and returns false if that finds one.
template <scalar T>
bool report_product(app::report& report, const options& chosen, std::span<const std::string> names,
                    double read_ms, const product<T>& result,
                    const std::function<std::optional<std::string>()>& find_difference);

// Adds each stage's bytes and reason to its JSON, and returns the same as text.
std::string explain_stages(app::report& report, std::span<const stage_plan> stages);

// Prints the tables and then the report, on standard error if `aside`. The tables were asked for,
// so `--quiet` keeps them.
void print(const options& chosen, const app::report& report, const std::string& tables, bool aside);

}  // namespace skerry::spmv_chain
