// The file of `--parameters`: the number of edges, and then of vertices.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace skerry::detail {

struct stated_size {
  std::optional<std::int64_t> vertices;
  std::optional<std::int64_t> edges;
};

std::string read_short_file(const std::string& path);
stated_size parse_parameters(const std::string& path, std::string_view text);

}  // namespace skerry::detail
