#include <skerry/formats/detail/table_names.hpp>

#include "tables/typed_table.hpp"
#include "text/opened_file.hpp"

#include <skerry/formats/detail/output_file.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <regex.h>

#include <filesystem>

namespace skerry::detail {
namespace {

struct table_top {
  // As `check_replaceable` matches it, whatever program saved the file last.
  std::string header;
  bool is_empty = false;
  bool has_rows = false;
};

table_top top_of(const std::string& path) try {
  constexpr std::size_t longest_header = std::size_t{1} << 20;
  opened_file file(path, read_options{});
  if (file.content.is_typed()) {
    const table_layout table = sniff(file.lines, {.wanted = {"1"}, .needs_only_wanted = true});
    return {lower_case(fmt::format("{}", fmt::join(table.names, ","))), false, !table.rows.empty()};
  }
  std::string_view text = file.content.peek(longest_header);
  table_top top{"", text.empty(), false};
  for (const char c : take_line(text)) {
    if (c != '"' && (c & 0x80) == 0)
      top.header += c == '\t' || c == ';' ? ',' : c == '\0' ? '?' : c;
  }
  top.header = lower_case(top.header);
  top.has_rows = !text.empty();
  return top;
} catch (const input_error&) {
  std::error_code missing;
  return {"", std::filesystem::file_size(path, missing) == 0, false};
}

bool matches(const std::string& text, const char* pattern) {
  regex_t compiled{};
  if (regcomp(&compiled, fmt::format("^({})$", pattern).c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw std::bad_alloc();
  }
  const bool found = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return found;
}

}  // namespace

void check_table_name(std::string_view flag, const std::string& output, std::string_view written) {
  check_output_name(flag, output, written);
  if (table_format_of(output) >= table_format::parquet) load_arrow(output);
}

void check_replaceable(std::string_view flag, const std::string& output, const char* pattern) {
  if (!is_replaced(output)) return;
  const table_top top = top_of(output);
  if (!top.is_empty && !matches(top.header, pattern)) refuse_to_replace(flag, output);
}

bool has_rows(const std::string& path) { return top_of(path).has_rows; }

}  // namespace skerry::detail
