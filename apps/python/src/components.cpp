// Components of matrices, and the packing of text ids.
#include "bindings.hpp"

#include <skerry/components.hpp>
#include <skerry/strong_components.hpp>

namespace skerry::python {
namespace {

// SciPy numbers strong components so that every edge leads to a lower number, and programs rely on
// it.
template <backend B>
vertex_t number_sinks_first(const B& on, edge_list_view<B> graph, view<vertex_t, B> labels) {
  const auto condensed = condensation(on, graph, labels);
  std::vector<vertex_t> names = to_host(on, labels);
  const std::vector<vertex_t> order = [&] {
    if constexpr (std::same_as<B, cpu>) return sinks_first(condensed.borrow(), names);
    return sinks_first(
        {graph.vertices, to_host(on, condensed.offsets), to_host(on, condensed.neighbours)}, names);
  }();
  array<vertex_t, cpu> numbers(cpu(), names.size());
  for (vertex_t number = 0; const vertex_t name : order) numbers[name] = number++;
  for (vertex_t& each : names) each = numbers[each];
  copy(on, view<const vertex_t, cpu>(names), labels);
  on.synchronize();
  return static_cast<vertex_t>(order.size());
}

// Fills `labels` with numbers from 0, and returns their count.
template <backend B, class Graph>
vertex_t label(const B& on, const Graph& graph, const output_array& labels, bool strong) {
  if constexpr (!std::same_as<Graph, edge_list_view<B>>) {
    if (strong) return label(on, edge_list_view<B>(to_edge_list(on, graph).borrow()), labels, true);
  }
  const resident<vertex_t, B> result(on, labels);
  vertex_t count = 0;
  if (!strong) {
    connected_components(on, graph, result.items());
    count = number_components(on, result.items());
  } else if constexpr (std::same_as<Graph, edge_list_view<B>>) {
    strong_components(on, graph, result.items());
    count = number_sinks_first(on, graph, result.items());
  }
  result.download(on);
  return count;
}

vertex_t label_csr(const any_place& place, const input_array& offsets,
                   const input_array& neighbours, const output_array& labels, bool strong) {
  return std::visit(
      [&]<backend B>(const B& on) {
        return with_item_type<std::int32_t, std::int64_t>(offsets, [&]<class Offset>(Offset) {
          const resident<const Offset, B> starts(on, offsets);
          const resident<const vertex_t, B> ends(on, neighbours);
          return label(
              on, csr_graph_view<B, Offset>{vertex_t(labels.size()), starts.items(), ends.items()},
              labels, strong);
        });
      },
      place.on);
}

vertex_t label_edges(const any_place& place, const input_array& edges, const output_array& labels,
                     bool strong) {
  return std::visit(
      [&]<backend B>(const B& on) {
        const resident<const edge, B> pairs(on, edges);
        return label(on, edge_list_view<B>{vertex_t(labels.size()), pairs.items()}, labels, strong);
      },
      place.on);
}

nb::tuple pack_texts(const nb::list& texts) {
  std::vector<std::int64_t> offsets{0};
  std::vector<std::uint8_t> bytes;
  for (const nb::handle text : texts) {
    if (!nb::isinstance<nb::str>(text)) {
      throw nb::type_error(("ids must be all whole numbers or all text, with none missing; row " +
                            std::to_string(offsets.size() - 1) + " has " + nb::repr(text).c_str())
                               .c_str());
    }
    const auto encoded =
        nb::steal<nb::bytes>(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape"));
    if (!encoded.is_valid()) throw nb::python_error();
    bytes.insert(bytes.end(), encoded.c_str(), encoded.c_str() + encoded.size());
    offsets.push_back(std::ssize(bytes));
  }
  return nb::make_tuple(to_numpy(std::move(offsets)), to_numpy(std::move(bytes)));
}

}  // namespace

void bind_components(nb::module_& module) {
  module.def("label_csr", label_csr, without_gil());
  module.def("label_edges", label_edges, without_gil());
  module.def("pack_texts", pack_texts);
  module.def(
      "number_components",
      [](const output_array& labels) {
        return number_components(cpu(), items_of<vertex_t, cpu>(labels));
      },
      without_gil());
}

}  // namespace skerry::python
