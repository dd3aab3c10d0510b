#include "text/warnings.hpp"

#include "strings/tokens.hpp"

#include <memory>
#include <utility>

namespace skerry::detail {

void warn(const read_options& options, const input& content, std::int64_t line,
          std::string message) {
  if (options.on_warning) options.on_warning({content.name(), line, std::move(message)});
}

void file_tally::add(const chunk_tally& tally, const chunk& piece) {
  if (tally.count > 0 && (count == 0 || piece.first_line < first_line)) {
    first_line = piece.line_of(std::to_address(tally.first.begin()));
    example = quote(tally.first);
  }
  count += tally.count;
}

}  // namespace skerry::detail
