#include "spmv-chain/summary.hpp"

#include "common/console.hpp"
#include "common/text.hpp"

#include <skerry/detail/timing.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace skerry::spmv_chain {
namespace {

using app::duration_text;
using app::with_commas;

template <scalar T>
std::string type_name() {
  return fmt::format("{}{}", std::floating_point<T> ? "" : "complex ",
                     std::same_as<decltype(std::real(T{})), float> ? "f32" : "f64");
}

// Over all columns. A long double holds the square of any double.
template <scalar T>
double norm2(const dense_matrix<T>& y) {
  long double squares = 0;
  for (const T value : y.values) {
    const long double real = std::real(value);
    const long double imaginary = std::imag(value);
    squares += real * real + imaginary * imaginary;
  }
  return static_cast<double>(std::sqrt(squares));
}

template <scalar T>
std::string first_values(view<const T, cpu> column) {
  constexpr std::size_t shown = std::floating_point<T> ? 3 : 2;
  std::string text;
  for (std::size_t i = 0; i < std::min(column.size(), shown); ++i) {
    text += (i == 0 ? "" : ", ") + value_text(column[i]);
  }
  return column.size() > shown ? text + ", ..." : text;
}

void report_stages(app::report& report, std::span<const std::string> names,
                   std::span<const stage_plan> stages) {
  for (std::size_t k = 0; k < stages.size(); ++k) {
    const stage_plan& stage = stages[k];
    report["stages"].push_back({{"rows", stage.rows},
                                {"cols", stage.columns},
                                {"nnz", stage.nonzeros},
                                {"layout", stage.layout}});
    report.line(fmt::format("stage {}", k + 1),
                fmt::format("{}: {} x {}, {} ({})", names[k], with_commas(stage.rows),
                            with_commas(stage.columns),
                            app::counted(stage.nonzeros, "nonzero", "nonzeros"), stage.layout));
  }
}

template <scalar T>
void report_result(app::report& report, const dense_matrix<T>& y) {
  const double norm = norm2(y);
  report["rows"] = y.rows;
  report["norm2"] = norm;
  report.line(
      "y", fmt::format("{} x {}, {}", with_commas(y.rows), with_commas(y.columns), type_name<T>()));
  if (y.rows > 0) report.line("", first_values(column_of(y, 0)));
  report.line("2-norm", fmt::format("{}{}", norm, y.columns > 1 ? " over all columns" : ""));

  const auto not_finite = std::ranges::count_if(y.values, [](T value) {
    return !std::isfinite(std::real(value)) || !std::isfinite(std::imag(value));
  });
  if (not_finite > 0) {
    app::print_warning(fmt::format("y has {} infinite or NaN",
                                   app::counted(not_finite, "value that is", "values that are")));
  }
}

}  // namespace

template <scalar T>
bool report_product(app::report& report, const options& chosen, std::span<const std::string> names,
                    double read_ms, const product<T>& result,
                    const std::function<std::optional<std::string>()>& find_difference) {
  report_stages(report, names, result.stages);
  report_result(report, result.y);
  const auto difference = chosen.common.verify ? find_difference() : std::nullopt;
  if (chosen.common.verify) report.verified("a long-double product", difference);

  const std::vector<double>& times = result.apply_ms;
  const double median = detail::median(times);
  const double mean = std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
  report["ms"] = {{"read", read_ms}, {"plan", result.plan_ms}, {"apply", median}, {"mean", mean}};
  report.line(chosen.generate ? "generate" : "read", duration_text(read_ms));
  report.line("plan", duration_text(result.plan_ms));
  report.line("product", chosen.repeat == 1
                             ? duration_text(median) + ", with no warm-up"
                             : fmt::format("{} (median of {}; mean {})", duration_text(median),
                                           with_commas(std::ssize(times)), duration_text(mean)));
  return !difference;
}

std::string explain_stages(app::report& report, std::span<const stage_plan> stages) {
  std::string text;
  for (std::size_t k = 0; k < stages.size(); ++k) {
    const stage_plan& stage = stages[k];
    report["stages"][k]["bytes"] = stage.bytes;
    report["stages"][k]["reason"] = stage.reason;
    const std::string moving =
        stage.bytes == 0 ? "" : fmt::format(", moving {} a product", app::bytes_text(stage.bytes));
    text += fmt::format("stage {}: {}{}\n  {}\n", k + 1, stage.layout, moving, stage.reason);
  }
  return text;
}

void print(const options& chosen, const app::report& report, const std::string& tables,
           bool aside) {
  if (!tables.empty() && !chosen.common.json) {
    (aside ? app::print_aside : app::print_result)(tables + (chosen.common.quiet ? "" : "\n"));
  }
  report.print(aside);
}

#define SPMV_CHAIN_INSTANTIATE(T)                                                                  \
  template bool report_product(app::report&, const options&, std::span<const std::string>, double, \
                               const product<T>&,                                                  \
                               const std::function<std::optional<std::string>()>&);
SPMV_CHAIN_FOR_EACH_SCALAR(SPMV_CHAIN_INSTANTIATE)
#undef SPMV_CHAIN_INSTANTIATE

}  // namespace skerry::spmv_chain
