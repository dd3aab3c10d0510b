// Finds out whether a file would be offloaded, by starting to read it.
#include "bytes/input.hpp"

#include <skerry/detail/backend_costs.hpp>

#include <filesystem>

namespace skerry::detail {
namespace {

// Thrown to end the read, with the size of the first plain chunk if there was one.
struct verdict {
  std::size_t bytes = 0;
  std::int64_t lines = 0;
};

class sampler final : public line_offload {
 public:
  explicit sampler(const line_form& form) : lines_(offload_to_host({}).make(form)) {}

  std::optional<edge_totals> parse(std::string_view text) override {
    const auto totals = lines_->parse(text);
    if (totals) sample_ = {text.size(), totals->edges};
    return totals;
  }
  void deliver(std::int64_t /*first_edge*/) override { throw verdict(sample_); }

 private:
  std::unique_ptr<line_offload> lines_;
  verdict sample_;
};

}  // namespace

plain_text_size plain_text_in(const std::string& path, graph_read_options options) {
  std::error_code missing;
  if (path == "-" || !std::filesystem::is_regular_file(path, missing)) return {};
  options.threads = 1;
  options.on_warning = nullptr;
  options.on_progress = nullptr;
  options.offload.make = [](const line_form& form) { return std::make_unique<sampler>(form); };
  try {
    input content(path);
    if (!content.offset_in_file()) return {};
    try {
      // A few comments near the top say little about the rest.
      int chances = 3;
      stream_graph(path, options, [&](const id_batch& /*batch*/) {
        if (--chances == 0) throw verdict{};
      });
    } catch (const verdict& found) {
      if (found.bytes == 0) return {};
      const auto bytes = static_cast<double>(content.file().size());
      return {bytes, bytes * static_cast<double>(found.lines) / static_cast<double>(found.bytes)};
    }
  } catch (const input_error&) {  // NOLINT(bugprone-empty-catch)
    // The read itself will report it.
  }
  return {};
}

}  // namespace skerry::detail
