// The readers. Their warnings are gathered, since they come from threads that do not hold the GIL.
#include "bindings.hpp"

#include <skerry/formats/matrices.hpp>

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <limits>

namespace skerry::python {
namespace {

using std::filesystem::path;

nb::tuple read_graph(const path& file, const reading& options) {
  file_graph result = released([&] { return read_edges(file, options); });
  return nb::make_tuple(to_python(std::move(result.ids)),
                        to_numpy<vertex_t>(std::move(result.graph.edges)),
                        to_numpy(std::move(result.weights)));
}

template <offset Offset, scalar T>
nb::tuple compressed(const cpu& host, coo_matrix<T, cpu>& entries) {
  auto matrix = released([&] { return to_csr<Offset>(host, std::move(entries)); });
  return nb::make_tuple(matrix.rows, matrix.columns, to_numpy(std::move(matrix.offsets)),
                        to_numpy(std::move(matrix.column_indices)),
                        to_numpy(std::move(matrix.values)));
}

nb::tuple read_csr(const path& file, const reading& options) {
  auto entries = released([&] { return read_any_matrix(file, options); });
  return std::visit(
      [host = cpu(options.threads)](auto& each) {
        const bool is_narrow = std::ssize(each.values) <= std::numeric_limits<std::int32_t>::max();
        return is_narrow ? compressed<std::int32_t>(host, each)
                         : compressed<std::int64_t>(host, each);
      },
      entries);
}

// `open()` gives the capsule of an Arrow stream. The caller keeps it alive.
void add_table(reading& options, const std::string& name, nb::handle open) {
  options.tables[name] = [open](ArrowArrayStream* out) {
    const nb::gil_scoped_acquire held;
    const nb::object capsule = open();
    auto* const stream =
        static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), stream_capsule));
    if (stream == nullptr) throw nb::python_error();
    if (stream->release == nullptr) throw input_error("an Arrow stream has been used up");
    *out = *stream;
    stream->release = nullptr;
  };
}

}  // namespace

void bind_files(nb::module_& module) {
  nb::enum_<graph_format>(module, "Format")
      .value("edges", graph_format::edge_list)
      .value("mtx", graph_format::matrix_market)
      .value("metis", graph_format::metis)
      .value("dimacs", graph_format::dimacs)
      .value("npy", graph_format::npy)
      .value("sif", graph_format::sif)
      .value("adjlist", graph_format::adjacency_list)
      .value("parquet", graph_format::parquet)
      .value("arrow", graph_format::arrow)
      .value("jsonl", graph_format::json_lines);
  nb::enum_<missing_ids>(module, "MissingIds")
      .value("refuse", missing_ids::refuse)
      .value("skip", missing_ids::skip)
      .value("keep", missing_ids::keep);
  nb::class_<reading>(module, "Reading")
      .def(nb::init<>())
      .def_rw("threads", &reading::threads)
      .def_rw("format", &reading::format)
      .def_rw("separator", &reading::separator)
      .def_rw("header", &reading::header)
      .def_rw("skip", &reading::skip)
      .def_rw("columns", &reading::columns)
      .def_rw("text_ids", &reading::text_ids)
      .def_rw("bipartite", &reading::bipartite)
      .def_rw("missing_ids", &reading::missing)
      .def_rw("ignore_counts", &reading::ignore_counts)
      .def_prop_rw(
          "weight", [](const reading& self) { return self.weight; },
          [](reading& self, const std::string& column) { self.weight = column; })
      .def("add_table", add_table, nb::keep_alive<1, 3>())
      .def_prop_ro("warnings", [](const reading& self) {
        nb::list texts;
        for (const std::string& each : *self.warnings) texts.append(to_str(each));
        return texts;
      });
  module.def("read_graph", read_graph);
  module.def("read_csr", read_csr);
}

}  // namespace skerry::python
