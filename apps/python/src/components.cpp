// Components of matrices, and the packing of text ids.
#include "bindings.hpp"

#include <skerry/components.hpp>

namespace skerry::python {
namespace {

// Fills `labels` by `solve(on, vertices, labels)`, numbers them from 0, and returns their count.
template <class Solve>
vertex_t label(const any_place& place, const output_array& labels, const Solve& solve) {
  return std::visit(
      [&]<backend B>(const B& on) {
        const resident<vertex_t, B> result(on, labels);
        solve(on, static_cast<vertex_t>(labels.size()), result.items());
        const vertex_t count = number_components(on, result.items());
        result.download(on);
        return count;
      },
      place.on);
}

vertex_t label_csr(const any_place& place, const input_array& offsets,
                   const input_array& neighbours, const output_array& labels) {
  return label(
      place, labels, [&]<backend B>(const B& on, vertex_t vertices, view<vertex_t, B> result) {
        with_item_type<std::int32_t, std::int64_t>(offsets, [&]<class Offset>(Offset) {
          const resident<const Offset, B> starts(on, offsets);
          const resident<const vertex_t, B> ends(on, neighbours);
          connected_components(
              on, csr_graph_view<B, Offset>{vertices, starts.items(), ends.items()}, result);
        });
      });
}

vertex_t label_edges(const any_place& place, const input_array& edges, const output_array& labels) {
  return label(place, labels,
               [&]<backend B>(const B& on, vertex_t vertices, view<vertex_t, B> result) {
                 const resident<const edge, B> pairs(on, edges);
                 connected_components(on, edge_list_view<B>{vertices, pairs.items()}, result);
               });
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
