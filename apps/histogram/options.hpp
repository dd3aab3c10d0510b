// What `histogram` was asked to do.
#pragma once

#include "common/options.hpp"

#include <skerry/formats/detail/column_file.hpp>
#include <skerry/histogram.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace skerry::histogram_app {

// In the order of `histogram_strategy`.
inline constexpr std::array strategy_names{"auto", "block", "interleaved", "privatized",
                                           "aggregated"};

enum class subject : std::uint8_t { bytes, letters, numbers };

struct options {
  app::common_options common;
  std::string file;
  subject counted = subject::bytes;
  detail::column_read_options reading;
  std::int64_t bins = 10;
  std::optional<std::array<double, 2>> range;
  // Empty unless they are settled whatever the file holds.
  std::vector<double> edges;
  histogram_strategy strategy = histogram_strategy::automatic;
  bool compare = false;
  std::optional<std::string> plot;

  [[nodiscard]] std::string file_name() const { return file == "-" ? "standard input" : file; }
};

// Nothing, once `--help` or `--version` has been answered. Throws `usage_error`.
std::optional<options> parse_options(int argc, const char* const* argv);

}  // namespace skerry::histogram_app
