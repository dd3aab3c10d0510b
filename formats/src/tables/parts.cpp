#include "tables/parts.hpp"

#include "tables/typed_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <filesystem>
#include <ranges>

namespace skerry::detail {
namespace {

std::string describe_columns(const first_part& part) {
  constexpr std::size_t longest_listing = 200;
  return part.names.empty() ? counted(std::int64_t(part.width), "column") + " with no header"
                            : "the columns " + quote(fmt::format("{}", fmt::join(part.names, ", ")),
                                                     longest_listing);
}

std::string describe_ids(const column_type& type) {
  if (type.scale > 0) return fmt::format("decimals with {}", counted(type.scale, "place"));
  if (type.is_number()) return "numbers";
  if (type.is == column_type::kind::text || type.is == column_type::kind::binary) return "text";
  return type.is == column_type::kind::time ? "times" : "bytes";
}

// Hive writes `%2F` for a slash.
std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = text[i];
    const char* const digits = text.data() + i + 1;
    if (byte == '%' && i + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2)
      i += 2;
    plain += static_cast<char>(byte);
  }
  return plain;
}

// It is JSON, and empty for a table that pandas did not write.
std::string_view pandas_metadata(const table_layout& table) {
  if (!table.typed || !table.typed->source) return {};
  return metadata_of(*table.typed->source->schema, "pandas").value_or("");
}

// Such an index is `{"kind": "range", "name": "id", ...}`.
std::optional<std::string> range_index_of(const table_layout& table) {
  constexpr std::string_view before_name = R"("kind": "range", "name": ")";
  const std::string_view json = pandas_metadata(table);
  if (!contains(json, before_name)) return std::nullopt;
  const std::string_view name = json.substr(json.find(before_name) + before_name.size());
  return std::string(name.substr(0, name.find('"')));
}

}  // namespace

void check_part(std::shared_ptr<const first_part>& first, const table_layout& table,
                std::span<const std::size_t> ids, const input& content) {
  if (table.rows.empty() || (!first && ids.empty())) return;
  // JSON leaves out the keys that are null, and is free to mix numbers and text.
  const bool is_json = content.kind() == content_kind::json_lines;
  first_part own{content.name(), table.names, table.width, {}, {}};
  for (const std::size_t column : ids) {
    if (column < table.names.size()) own.id_names.push_back(table.names[column]);
    if (!is_json) own.id_type = common_type(own.id_type, table.type_of(column));
  }
  // pandas stores its row names only where rows have been dropped or moved.
  std::erase(own.names, pandas_index);
  std::ranges::sort(own.names);
  std::ranges::sort(own.id_names);
  if (!first) first = std::make_shared<const first_part>(own);
  const auto refuse = [&](const std::string& here, const std::string& there) {
    content.fail(0, fmt::format("this part has {}, but {} has {}", here, first->file, there));
  };
  if (is_json ? !std::ranges::includes(own.names, first->id_names)
              : own.names != first->names || (own.names.empty() && own.width != first->width))
    refuse(describe_columns(own), describe_columns(*first));
  if (!ids.empty() && own.id_names != first->id_names)
    refuse(fmt::format("its ids in {}", quote(fmt::format("{}", fmt::join(own.id_names, ", ")))),
           "others in that place");
  const std::string here = describe_ids(own.id_type);
  if (own.id_type != column_type{} && first->id_type != column_type{} &&
      here != describe_ids(first->id_type))
    refuse("ids that are " + here, describe_ids(first->id_type));
}

std::vector<std::pair<std::string, std::string>> partitions_of(const std::string& path) {
  std::vector<std::pair<std::string, std::string>> partitions;
  if (!contains(path, '=')) return partitions;
  for (const std::string part : std::filesystem::path(path).parent_path()) {
    if (const std::size_t sign = part.find('='); sign != std::string::npos)
      partitions.emplace_back(part.substr(0, sign), unescaped(part.substr(sign + 1)));
  }
  return partitions;
}

std::vector<std::size_t> index_columns(const table_layout& table) {
  const std::string_view json = pandas_metadata(table);
  const std::size_t open = json.find('[', json.find(R"("index_columns")"));
  if (open == std::string_view::npos || !json.substr(open).starts_with("[\"")) return {};
  const std::string_view list = json.substr(open, json.find("\"]", open) + 1 - open);
  const auto levels =
      std::size_t(std::ranges::distance(std::views::split(list, std::string_view(R"(", ")"))));
  const auto is_escaped = [](char c) { return (c & 0x80) != 0 || c == '"' || c == '\\'; };
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.names.size(); ++column) {
    const std::string& name = table.names[column];
    // A name that the list has with escapes is known by its place.
    const bool is_listed = std::ranges::any_of(name, is_escaped)
                               ? contains(list, '\\') && column + levels >= table.names.size()
                               : contains(list, '"' + name + '"');
    if (is_listed && !is_unnamed(name) && (name != pandas_index || levels > 1))
      columns.push_back(column);
  }
  return columns;
}

void check_hidden_columns(const table_layout& table, const input& content, bool goes_by_place,
                          const std::function<bool(const name_list&)>& matters) {
  name_list names = table.names;
  const auto check = [&](const std::string& name, bool is_first, std::string_view where,
                         std::string_view advice) {
    if (std::ranges::count(names, name) > 0) return;
    if (names.push_back(name); !is_first && !matters(names)) return;
    content.fail(0, fmt::format("the column {} may be part of the ids, but it is only {}; {}",
                                quote(name), where, advice));
  };
  if (const auto index = range_index_of(table))
    check(*index, goes_by_place && !is_unnamed(*index), "noted as a range by pandas",
          "save the table after reset_index()");
  for (const auto& [name, value] : partitions_of(content.name()))
    check(name, false, "in the name of a folder",
          "partition the table by another, or name the columns of the ids");
}

}  // namespace skerry::detail
