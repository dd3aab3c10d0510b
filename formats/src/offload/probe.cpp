// Finds out whether a file would be offloaded, by starting to read it.
#include "bytes/input.hpp"
#include "offload/formed_lines.hpp"

#include <skerry/formats/detail/graph_stream.hpp>

#include <filesystem>

namespace skerry::detail {
namespace {

// Thrown to end the read.
struct verdict {
  bool plain;
};

}  // namespace

std::uint64_t plain_bytes_in(const std::string& path, graph_read_options options) {
  std::error_code missing;
  if (path == "-" || !std::filesystem::is_regular_file(path, missing)) return 0;
  options.threads = 1;
  options.on_warning = nullptr;
  options.on_progress = nullptr;
  options.offload = offload_to_host([](const id_batch& /*batch*/) { throw verdict{true}; });
  try {
    input content(path);
    if (!content.offset_in_file()) return 0;
    try {
      // A few comments near the top say little about the rest.
      int chances = 3;
      stream_graph(path, options, [&](const id_batch& /*batch*/) {
        if (--chances == 0) throw verdict{false};
      });
    } catch (const verdict& found) {
      return found.plain ? content.file().size() : 0;
    }
  } catch (const input_error&) {  // NOLINT(bugprone-empty-catch)
    // The read itself will report it.
  }
  return 0;
}

}  // namespace skerry::detail
