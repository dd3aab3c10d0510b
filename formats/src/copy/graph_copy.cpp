// Checks that files have one form, and hands them to the copier of their format.
#include <skerry/formats/detail/graph_copy.hpp>

#include "copy/copy_job.hpp"
#include "edges/dialect.hpp"
#include "edges/dimacs.hpp"
#include "matrices/market_header.hpp"
#include "matrices/npy.hpp"

#include <skerry/formats/detail/output_rules.hpp>

#include <fmt/format.h>

#include <filesystem>
#include <optional>

namespace skerry::detail {
namespace {

struct file_form {
  const spooled_file* file = nullptr;
  std::string name;
  // Of the content, such as `.txt` for `a.txt.gz`.
  std::string extension;
  graph_format format = graph_format::edge_list;
  // All that files under one header must share, in words. It is empty for a list with no edges.
  std::string description;
  // An edge list's header, which only some of the files may have.
  std::vector<std::string> names;
  // Whether an edge list's fields are separated by tabs, and by a mark such as a comma.
  bool has_tabs = true;
  bool has_marks = true;
};

void describe_edge_list(const dialect& list, file_form& form) {
  form.names = list.table.names;
  if (!list.first_data_line) return;
  form.has_tabs = list.table.separator == '\t';
  form.has_marks = !form.has_tabs && list.table.separator != blanks;
  form.description =
      fmt::format("{} edge list split at {}, with ids in columns {} and {}",
                  list.rules.sided ? "a bipartite" : "an", separator_name(list.table.separator),
                  list.ends.columns[0] + 1, list.ends.columns[1] + 1);
  if (list.weight) form.description += fmt::format(" and weights in {}", list.weight->column + 1);
}

std::string describe_matrix(const market_header& header) {
  const std::string shape = header.rows == header.columns
                                ? "square"
                                : fmt::format("{} x {}", header.rows, header.columns);
  return fmt::format("a {} {} {} {}", shape, name_of(header.field), name_of(header.symmetry),
                     header.is_vector ? "vector" : "matrix");
}

file_form form_of(const spooled_file& file, const graph_read_options& options) {
  file_form form;
  form.file = &file;
  read_again(file, options, [&](graph_format format, line_reader& lines) {
    form.name = lines.content().name();
    form.extension = std::filesystem::path(lines.content().content_name()).extension();
    form.format = format;
    if (format == graph_format::edge_list) {
      describe_edge_list(infer_dialect(lines, options), form);
    } else if (format == graph_format::matrix_market) {
      form.description = describe_matrix(read_market_header(lines, options));
    } else if (format == graph_format::dimacs) {
      form.description = "a DIMACS problem of type " + quote(read_problem_line(lines).type);
    } else if (format == graph_format::npy) {
      form.description = "an array of type " + read_npy_header(lines.content()).type();
    } else {
      form.description = format == graph_format::metis ? "a METIS graph"
                         : format == graph_format::sif ? "SIF"
                                                       : "an adjacency list";
    }
  });
  return form;
}

void check_alike(const file_form& first, const file_form& other) {
  const auto refuse = [&](const std::string& why) {
    throw input_error(other.name, 0,
                      fmt::format("its edges cannot be written to one file with those of {}: {}",
                                  first.name, why));
  };
  if (other.description != first.description) {
    refuse(fmt::format("this is {}, and that is {}", other.description, first.description));
  }
  if (!first.names.empty() && !other.names.empty() && other.names != first.names) {
    refuse("their headers differ");
  }
  if (first.format == graph_format::metis) refuse("a METIS file has one line for each vertex");
}

// The forms of the files that may have edges, or else of the first.
std::vector<file_form> common_forms(std::span<const spooled_file> files,
                                    const graph_read_options& options) {
  std::vector<file_form> forms;
  for (const spooled_file& file : files) {
    file_form form = form_of(file, options);
    if (!forms.empty() && form.description.empty()) continue;
    if (!forms.empty() && forms.front().description.empty()) forms.clear();
    if (!forms.empty()) check_alike(forms.front(), form);
    forms.push_back(std::move(form));
  }
  return forms;
}

graph_read_options for_second_pass(graph_read_options options) {
  options.on_warning = nullptr;
  options.offload = {};
  return options;
}

}  // namespace

void check_copyable(std::span<const spooled_file> files, const graph_read_options& options,
                    const std::string& output) {
  // In the order of `graph_format`.
  constexpr std::array extensions{".csv .tsv",   ".mtx", ".graph .metis .mgraph .chaco",
                                  ".gr .dimacs", ".npy", ".sif",
                                  ".adjlist"};
  const std::vector<file_form> forms = common_forms(files, for_second_pass(options));
  if (forms.empty() ||
      (!forms.front().extension.empty() && has_extension(output, forms.front().extension)))
    return;
  check_output_name("a copy of " + forms.front().name, output,
                    extensions[static_cast<std::size_t>(forms.front().format)]);
  if (has_extension(output, ".tsv") ? !forms.front().has_tabs
                                    : has_extension(output, ".csv") && !forms.front().has_marks) {
    throw usage_error(fmt::format(
        "the lines of {} are copied as they are, and have no {}; end the output's name in .txt",
        forms.front().name, has_extension(output, ".tsv") ? "tabs" : "commas"));
  }
}

std::int64_t copy_edges(std::span<const spooled_file> files, const graph_read_options& options,
                        std::int64_t vertices, const edge_filter& filter, output_file& out,
                        const chunk_filter& plain) {
  copy_job job{{}, for_second_pass(options), vertices, filter, out, plain};
  const std::vector<file_form> forms = common_forms(files, job.options);
  if (forms.empty()) return 0;
  for (const file_form& form : forms) job.files.push_back(form.file);
  switch (forms.front().format) {
    case graph_format::edge_list:
      return copy_edge_list(job);
    case graph_format::matrix_market:
      return copy_matrix_market(job);
    case graph_format::metis:
      return copy_metis(job);
    case graph_format::dimacs:
      return copy_dimacs(job);
    case graph_format::sif:
    case graph_format::adjacency_list:
      return copy_neighbour_lists(job, forms.front().format);
    default:
      return copy_npy(job);
  }
}

}  // namespace skerry::detail
