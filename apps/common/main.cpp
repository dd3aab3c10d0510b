#include "common/main.hpp"

#include "common/console.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <new>

namespace skerry::app {
namespace {

enum exit_status : std::uint8_t {
  done = 0,
  bad_input_or_write = 1,
  wrong_usage = 2,
  not_verified = 3,
  no_backend_or_memory = 4,
};

std::chrono::steady_clock::time_point started;

// A file opened later would take the number of a closed standard stream, and receive what is meant
// for it. Opened the wrong way round, these stand-ins fail as a closed stream does.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

int fail(exit_status status, std::string_view cause) {
  print_error(cause);
  return status;
}

}  // namespace

int run_main(std::string_view app_name, const std::function<void()>& body) {
  started = std::chrono::steady_clock::now();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  occupy_closed_streams();
  sign_messages_as(app_name);
  try {
    body();
    clear_progress();
    return done;
  } catch (const usage_error& failure) {
    return fail(wrong_usage, failure.what());
  } catch (const verification_error& failure) {
    return fail(not_verified, failure.what());
  } catch (const backend_unavailable& failure) {
    return fail(no_backend_or_memory, failure.what());
  } catch (const device_error& failure) {
    return fail(no_backend_or_memory, failure.what());
  } catch (const out_of_memory& failure) {
    return fail(no_backend_or_memory, failure.what());
  } catch (const std::bad_alloc&) {
    return fail(no_backend_or_memory, "out of memory");
  } catch (const std::exception& failure) {
    return fail(bad_input_or_write, failure.what());
  }
}

double elapsed_ms() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started)
      .count();
}

}  // namespace skerry::app
