#include "common/console.hpp"

#include "common/main.hpp"
#include "common/text.hpp"

#include <skerry/formats/detail/output_file.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <system_error>
#include <utility>

namespace skerry::app {
namespace {

constexpr double ms_between_redraws = 250;

std::string_view signature;
bool is_silent = false;
bool progress_is_shown = false;
double next_redraw_ms = ms_between_redraws;

std::error_code write_to(int stream, std::string_view text) {
  try {
    if (!is_silent) detail::write_all(stream, text);
    return {};
  } catch (const std::system_error& failure) {
    return failure.code();
  }
}

}  // namespace

void sign_messages_as(std::string_view app_name) { signature = app_name; }

void keep_silent() { is_silent = true; }

void print_result(std::string_view text) {
  clear_progress();
  if (const std::error_code failure = write_to(STDOUT_FILENO, text)) {
    throw error(fmt::format("cannot write to standard output: {}", failure.message()));
  }
}

void print_aside(std::string_view text) {
  clear_progress();
  std::ignore = write_to(STDERR_FILENO, text);  // There is nowhere left to report a failure.
}

void print_error(std::string_view cause) {
  print_aside(fmt::format("{}: {}\n", signature, printable(cause)));
}

void print_warning(std::string_view message) { print_error(fmt::format("warning: {}", message)); }

void show_progress(std::string_view line) {
  static const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (!on_terminal || elapsed_ms() < next_redraw_ms) return;
  next_redraw_ms = elapsed_ms() + ms_between_redraws;
  // Wrapping is off while it is drawn, so that one erasure removes a line of any length.
  print_aside(fmt::format("\x1b[?7l{}\x1b[?7h", printable(line)));
  progress_is_shown = true;
}

void clear_progress() {
  if (std::exchange(progress_is_shown, false)) std::ignore = write_to(STDERR_FILENO, "\r\x1b[K");
}

}  // namespace skerry::app
