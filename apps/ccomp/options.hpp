// What `ccomp` was asked to do.
#pragma once

#include "common/options.hpp"

#include <datasets/spec.hpp>
#include <skerry/components.hpp>
#include <skerry/formats/detail/graph_stream.hpp>
#include <skerry/formats/detail/label_file.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace skerry::ccomp {

struct options {
  app::common_options common;

  // Either files or a spec to generate.
  std::vector<std::string> files;
  std::optional<std::string> generate;
  std::uint64_t seed = datasets::default_seed;

  detail::graph_read_options reading;
  std::optional<vertex_t> vertices;
  std::optional<std::string> parameters;
  bool zero_based = false;
  std::optional<std::string> nodes;
  std::optional<std::string> previous;
  // The thresholds, and whether `--spreadsheet` was given.
  detail::label_layout layout;
  // Set if `--threshold` could as well be a number with a decimal comma.
  std::optional<std::string> comma_threshold;
  formula_ids formulas = formula_ids::refuse;
  bool force = false;

  components_algorithm algorithm = components_algorithm::automatic;
  // Timed runs on resident edges, after a warm-up.
  int repeat = 0;
  std::optional<std::string> labels;
  std::optional<std::string> sizes;
  std::optional<std::string> plot;
  std::optional<std::string> largest;
  std::optional<std::string> forest;
  std::optional<std::string> merges;
  std::optional<std::pair<std::string, std::string>> why;
  // For the vertex table and the forest.
  std::optional<std::size_t> gpu_bytes;
  // On many ranks; 0 lets the graph choose.
  std::int64_t batch_vertices = 0;

  // One for each threshold, or one of all edges.
  [[nodiscard]] std::size_t partitions() const {
    return std::max<std::size_t>(1, layout.thresholds.size());
  }
  [[nodiscard]] bool holds_edges() const {
    return repeat > 0 || algorithm == components_algorithm::hook_jump;
  }
  [[nodiscard]] bool needs_forest() const { return forest || why; }
  // Every path that is read, with `--previous` last.
  [[nodiscard]] std::vector<std::string> inputs() const;
};

enum class output : std::uint8_t { labels, sizes, plot, largest, forest, merges };

struct output_flag {
  output which;
  const char* flag;
  std::optional<std::string> options::* path;
  // In the summary.
  const char* name;
  // For `check_output_name` and `check_replaceable`.
  std::string_view extensions;
  const char* header;
};

inline constexpr std::array output_flags{
    output_flag{output::labels, "--labels", &options::labels, "labels", detail::table_extensions,
                detail::label_header_pattern},
    output_flag{output::sizes, "--sizes", &options::sizes, "size table", detail::table_extensions,
                "size,count(,threshold)?"},
    output_flag{output::plot, "--plot", &options::plot, "plot", ".svg", detail::svg_header},
    output_flag{output::largest, "--largest", &options::largest, "extracted",
                ".csv .tsv .mtx .npy .graph .metis .mgraph .chaco .gr .dimacs", ".*"},
    output_flag{output::forest, "--forest", &options::forest, "forest", detail::table_extensions,
                "source,target(,weight)?"},
    output_flag{output::merges, "--merges", &options::merges, "merges", detail::table_extensions,
                "old,new(,threshold)?"},
};

// Nothing when `--help` or `--version` has been answered. Throws `usage_error`.
std::optional<options> parse_options(int argc, const char* const* argv,
                                     app::processes form = app::processes::one);

}  // namespace skerry::ccomp
