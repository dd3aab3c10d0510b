// How every app starts and ends: one line for an error, and an exit status that says its kind.
#pragma once

#include <skerry/error.hpp>

#include <functional>
#include <string_view>

namespace skerry::app {

using skerry::usage_error;

// `--verify` found a difference.
class verification_error : public error {
 public:
  using error::error;
};

// Runs the whole of an app and returns its exit status. A closed pipe or a limit on file size shows
// as a failed write, not as a signal.
int run_main(std::string_view app_name, const std::function<void()>& body);

// The milliseconds since `run_main` began.
double elapsed_ms();

}  // namespace skerry::app
