#include <skerry/formats/detail/graph_copy.hpp>
#include <skerry/formats/detail/update_lock.hpp>

#include "output/scratch_file.hpp"
#include "text/opened_file.hpp"

#include <optional>
#include <utility>

namespace skerry::detail {

// It has a version or a spool, unless it is a table in memory.
struct spooled_file::state {
  std::string name;
  std::string version;
  std::optional<scratch_file> spool;
  read_options options;
};

spooled_file::spooled_file(std::string path, const read_options& options)
    : state_(std::make_unique<state>()) {
  state_->version = file_version(path);
  state_->options.tables = options.tables;
  if (!state_->version.empty() || options.tables.contains(path)) {
    state_->name = std::move(path);
    return;
  }
  input_file pipe(path);
  state_->name = pipe.name();
  scratch_file& spool = state_->spool.emplace();
  pipe.read_rest([&](std::string_view bytes) { spool.write(bytes); });
}

spooled_file::spooled_file(spooled_file&&) noexcept = default;
spooled_file& spooled_file::operator=(spooled_file&&) noexcept = default;
spooled_file::~spooled_file() = default;

std::unique_ptr<opened_file> spooled_file::open() const {
  check_unchanged();
  const auto& spool = state_->spool;
  return std::make_unique<opened_file>(spool ? spool->path() : state_->name, state_->options,
                                       state_->name);
}

void spooled_file::check_unchanged() const {
  if (!state_->spool && file_version(state_->name) != state_->version) {
    throw input_error(state_->name, 0,
                      "the file changed while it was being read, which takes two passes");
  }
}

}  // namespace skerry::detail
