#include "input_files.hpp"

#include "text/opened_file.hpp"

#include <skerry/detail/backend_costs.hpp>
#include <skerry/formats/detail/folders.hpp>

namespace skerry::detail {

input_files::input_files(std::span<const std::string> given, const read_options& options,
                         bool is_read_again)
    : paths(files_in(given)), options_(options) {
  for (std::size_t i = 0; is_read_again && i < paths.size(); ++i)
    spooled.emplace_back(paths[i], options);
}

std::unique_ptr<opened_file> input_files::open(std::size_t i) const {
  return spooled.empty() ? std::make_unique<opened_file>(paths[i], options_) : spooled[i].open();
}

bool input_files::can_restart() const {
  return !spooled.empty() || std::ranges::all_of(paths, [&](const std::string& path) {
    return options_.tables.contains(path) || total_bytes({&path, 1});
  });
}

}  // namespace skerry::detail
