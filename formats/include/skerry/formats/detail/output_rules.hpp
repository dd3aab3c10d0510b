// What an output may be called, and what it may replace. `flag` names the output in messages.
#pragma once

#include <skerry/formats/write_options.hpp>

#include <span>
#include <string>
#include <string_view>

namespace skerry::detail {

// Whether a path ends in `extension`, such as `.npy`, in any letter case. A `.gz` or `.zst` may
// follow.
bool has_extension(std::string_view path, std::string_view extension);

// The extensions that a table may have, as `check_output_name` takes them.
inline constexpr std::string_view table_extensions =
    ".csv .tsv .parquet .arrow .jsonl .pq .feather .ndjson";

enum class table_format : std::uint8_t { delimited, json_lines, parquet, arrow };
table_format table_format_of(std::string_view path);

// These throw `usage_error`.

// Refuses a name that asks for a known format, unless its extension is one of the words of
// `written`. Text may also be compressed.
void check_output_name(std::string_view flag, const std::string& output, std::string_view written);

void check_spares_inputs(std::span<const std::string> inputs, std::string_view flag,
                         const std::string& output);

[[noreturn]] void refuse_to_replace(std::string_view flag, const std::string& output);

}  // namespace skerry::detail
