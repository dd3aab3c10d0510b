#include "common/options.hpp"

#include "common/console.hpp"
#include "common/main.hpp"
#include "common/text.hpp"

#include <skerry/formats/detail/table_names.hpp>

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <limits>

namespace skerry::app {
namespace {

void show_reading(const std::string& file, std::uint64_t done, std::uint64_t size) {
  const std::string share =
      size == 0 ? "" : fmt::format(" of {} ({}%)", bytes_text(size), 100 * done / size);
  show_progress(fmt::format("reading {}: {}{}", file, bytes_text(done), share));
}

}  // namespace

any_backend choose_backend(const common_options& options, bool gpu_would_pay) {
  if (options.backend == backend_choice::gpu) return detail::start_gpu(options.device);
  if (options.backend == backend_choice::cpu || !gpu_would_pay) return options.host();
  return detail::gpu_or_else([&] { return detail::start_gpu(options.device); },
                             reader_options(options));
}

read_options reader_options(const common_options& options) {
  read_options reading;
  reading.threads = options.threads;
  reading.on_warning = [](const read_warning& warning) {
    print_warning(input_error(warning.file, warning.line, warning.message).what());
  };
  if (!options.quiet) reading.on_progress = show_reading;
  return reading;
}

std::size_t parse_size(std::string_view flag, const std::string& text) {
  constexpr std::string_view units = "KMGT";
  constexpr int bits_per_unit = 10;
  std::int64_t number = -1;
  const char* const end = text.data() + text.size();
  const char* const suffix = std::from_chars(text.data(), end, number).ptr;
  const std::size_t unit =
      units.find(static_cast<char>(std::toupper(static_cast<unsigned char>(*suffix))));
  const int shift = unit == std::string_view::npos ? 0 : bits_per_unit * static_cast<int>(unit + 1);
  if (suffix + (shift > 0 ? 1 : 0) != end || number < 0 ||
      number > std::numeric_limits<std::int64_t>::max() >> shift) {
    throw usage_error(fmt::format(
        "{} takes a whole number below 2^63, alone or with K, M, G or T, not '{}'", flag, text));
  }
  return number << shift;
}

void check_output(std::span<const std::string> inputs, std::string_view flag,
                  const std::string& output, std::string_view written) {
  detail::check_table_name(flag, output, written);
  detail::check_spares_inputs(inputs, flag, output);
}

}  // namespace skerry::app
