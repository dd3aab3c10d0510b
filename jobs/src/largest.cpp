#include "largest.hpp"

#include <skerry/formats/detail/id_types.hpp>

namespace skerry::detail {
namespace {

// Lines are copied as they are, unless the input or the output has types.
std::optional<table_copy> copy_by_cells(const components_request& request,
                                        const input_facts& input) {
  table_copy copy{.files = input.files,
                  .options = input.reading,
                  .folders = folders_among(request.files),
                  .formulas = request.formulas};
  if (table_format_of(request.largest.value_or("")) == table_format::delimited &&
      !copy.has_typed_files())
    return std::nullopt;
  return copy;
}

}  // namespace

std::optional<vertex_t> label_of_largest(const cpu& host, std::span<const size_count> sizes,
                                         std::size_t partition, std::span<const vertex_t> labels,
                                         const std::function<const id_labels&()>& sorted) {
  const auto [size, count] = sizes.empty() ? size_count() : sizes.front();
  // Vacant numbers would tie with a component of one vertex.
  if (count == 1 && size > 1) return largest_component(host, labels);
  const id_labels& ids = sorted();
  const auto place = largest_component(host, ids.components(partition));
  if (!place || (size == 1 && ids.row_of(*place) != 0)) return std::nullopt;
  return labels[ids.numbers()[*place]];
}

void check_largest(const components_request& request, const input_facts& input) {
  const std::string output = request.largest.value_or("");
  const auto copy = copy_by_cells(request, input);
  if (!copy && request.formulas == formula_ids::guard)
    throw usage_error(
        "--spreadsheet cannot combine with --largest, which copies the input's lines as they are");
  if (!copy) return check_copyable(input.files, input.reading, output);
  check_output_name("a copy of a table", output, table_extensions);
  copy->check();
}

std::int64_t write_largest(const components_request& request, const input_facts& input,
                           id_graph& graph, std::span<const size_count> sizes,
                           const std::function<const id_labels&()>& sorted,
                           const std::function<chunk_filter(vertex_t)>& plain_filter,
                           output_file& file) {
  const cpu host = host_of(request);
  const std::int64_t size = sizes.empty() ? 0 : sizes.front().size;
  const std::vector<vertex_t> labels = graph.labels_of_numbers(0);
  const auto label = label_of_largest(host, sizes, 0, labels, sorted);
  // A bit for each vertex stays in the cache, where a label would not.
  std::vector<bool> inside(labels.size());
  for (std::size_t number = 0; number < labels.size(); ++number)
    inside[number] = labels[number] == label;

  const std::vector<double> cuts = cuts_of(request);
  std::optional<table_copy> copy = copy_by_cells(request, input);
  const bool refuses_formulas =
      !copy && request.formulas == formula_ids::refuse &&
      (has_extension(file.path(), ".csv") || has_extension(file.path(), ".tsv"));
  const auto filter = [&](const id_batch& batch, std::span<std::uint8_t> keep) {
    graph.number(batch, [&](const numbered_edges& piece) {
      for (std::size_t i = 0; i < piece.graph.edges.size(); ++i) {
        // A file that has changed may have new ids, and is refused at its end.
        const auto is_inside = [&](vertex_t end) {
          return end < std::ssize(inside) && inside[end];
        };
        const auto [source, target] = piece.graph.edges[i];
        keep[piece.first + i] =
            is_inside(source) && (!request.strong || is_inside(target)) &&
            (cuts.empty() || strength_of(request, piece.weights[i]) >= cuts.front());
      }
    });
    for (std::size_t i = 0; refuses_formulas && i < batch.kinds.size(); ++i) {
      if (keep[i / 2] == 0 || !is_formula(batch.id(i))) continue;
      throw input_error(file.name(), 0,
                        "a spreadsheet would run the id '" + text_of(batch.id(i)) +
                            "' as a formula; pass --exact-ids to copy its lines as they are");
    }
  };
  if (!copy)
    return copy_edges(input.files, input.reading, size, filter, file,
                      plain_filter(label.value_or(no_vertex)));
  if (!copy->has_typed_files())
    copy->id_type = type_for_ids(host, sorted().rows(), ids_of(sorted()), {});
  copy->look_up = [&](const id_batch& batch, std::span<vertex_t> found) {
    std::vector<std::uint8_t> keep(found.size());
    filter(batch, keep);
    std::ranges::transform(keep, found.begin(),
                           [](std::uint8_t is_kept) { return is_kept != 0 ? 0 : no_vertex; });
  };
  return copy->write(file);
}

}  // namespace skerry::detail
