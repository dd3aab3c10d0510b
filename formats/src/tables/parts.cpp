#include "tables/parts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace skerry::detail {
namespace {

std::string describe_columns(const first_part& part) {
  constexpr std::size_t longest_listing = 200;
  return part.names.empty() ? counted(std::int64_t(part.width), "column") + " with no header"
                            : "the columns " + quote(fmt::format("{}", fmt::join(part.names, ", ")),
                                                     longest_listing);
}

const char* describe_ids(const column_type& type) {
  if (type.is_number()) return "numbers";
  if (type.is == column_type::kind::text || type.is == column_type::kind::binary) return "text";
  return type.is == column_type::kind::time ? "times" : "bytes";
}

}  // namespace

void check_part(std::shared_ptr<const first_part>& first, const table_layout& table,
                const column_type& id_type, const input& content) {
  if (table.rows.empty()) return;
  // JSON leaves out the keys that are null, and is free to mix numbers and text.
  const bool is_json = content.kind() == content_kind::json_lines;
  first_part own{content.name(), table.names, table.width, is_json ? column_type{} : id_type};
  std::ranges::sort(own.names);
  if (!first) first = std::make_shared<const first_part>(own);
  const auto refuse = [&](const std::string& here, const std::string& there) {
    content.fail(0, fmt::format("this part has {}, but {} has {}", here, first->file, there));
  };
  const bool lacks_keys = is_json && (std::ranges::includes(own.names, first->names) ||
                                      std::ranges::includes(first->names, own.names));
  if (!lacks_keys &&
      (own.names != first->names || (own.names.empty() && own.width != first->width)))
    refuse(describe_columns(own), describe_columns(*first));
  const std::string here = describe_ids(own.id_type);
  if (own.id_type != column_type{} && first->id_type != column_type{} &&
      here != describe_ids(first->id_type))
    refuse("ids that are " + here, describe_ids(first->id_type));
}

}  // namespace skerry::detail
