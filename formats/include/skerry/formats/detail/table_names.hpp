// What an output table may be called, and what it may replace. `flag` names it in messages.
#pragma once

#include <skerry/formats/detail/output_rules.hpp>

namespace skerry::detail {

// As `check_output_name`. It also throws `input_error` if the format needs Arrow, and there is
// none.
void check_table_name(std::string_view flag, const std::string& output,
                      std::string_view written = table_extensions);

// Throws `usage_error` to refuse to replace a file that is neither empty nor has a header that
// matches `pattern`. That is a regular expression for the names, in lower case, with commas between
// them and no quotes.
void check_replaceable(std::string_view flag, const std::string& output, const char* pattern);

inline constexpr const char* svg_header = "<svg .*";

// Whether a file is a table with a header and a row at least.
bool has_rows(const std::string& path);

}  // namespace skerry::detail
