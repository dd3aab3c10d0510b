// `find_components`, for files and for columns of ids.
#include "bindings.hpp"

#include <skerry/detail/forest_path.hpp>
#include <skerry/jobs.hpp>

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace skerry::python {
namespace {

using std::filesystem::path;
using optional_array = std::optional<input_array>;
// As in Arrow: offsets, and the bytes that they point into.
using text_arrays = std::pair<input_array, input_array>;

class text_column {
 public:
  explicit text_column(const text_arrays& arrays)
      : offsets_(items_of<const std::int64_t, cpu>(arrays.first)),
        bytes_(items_of<const char, cpu>(arrays.second)) {}

  [[nodiscard]] std::size_t size() const { return offsets_.empty() ? 0 : offsets_.size() - 1; }
  std::string_view operator[](std::size_t i) const {
    const std::int64_t first = offsets_[i];
    const std::int64_t last = offsets_[i + 1];
    if (first < 0 || last < first || last > std::ssize(bytes_))
      throw input_error("a column of text is malformed");
    return {bytes_.data() + first, static_cast<std::size_t>(last - first)};
  }

 private:
  view<const std::int64_t, cpu> offsets_;
  view<const char, cpu> bytes_;
};

nb::dict run(const components_request& request) {
  components_result found = released([&] { return find_components(request); });
  nb::list renamings;
  for (auto& each : found.renamings) renamings.append(to_numpy<vertex_t>(std::move(each)));
  nb::dict result;
  result["ids"] = to_python(std::move(found.ids));
  result["labels"] = to_python(std::move(found.labels));
  result["edges"] = found.edges;
  nb::list shared_values;
  for (const auto& [column, value, records] : found.shared_values)
    shared_values.append(nb::make_tuple(to_str(column), to_str(value), records));
  result["shared_values"] = shared_values;
  nb::list bow_ties;
  for (const auto [core, in, out, other] : found.bow_ties)
    bow_ties.append(nb::make_tuple(core, in, out, other));
  result["bow_ties"] = bow_ties;
  result["id_type"] = found.id_type;
  result["renamings"] = renamings;
  result["forest"] = to_numpy<vertex_t>(std::move(found.forest));
  result["weights"] = to_numpy(std::move(found.forest_weights));
  return result;
}

// Runs a request on the pairs `pair_at(0)` to `pair_at(count - 1)`.
template <id_type Id, class PairAt>
nb::dict run_on_pairs(components_request request, std::size_t count, const PairAt& pair_at,
                      const optional_array& weights) {
  if (weights && weights->size() != count) throw input_error("the columns differ in length");
  // A block for the device must be large enough to outweigh an upload and two launches.
  const std::size_t block_pairs =
      request.backend && !std::holds_alternative<cpu>(*request.backend) ? 1 << 17 : 1 << 14;
  const auto all_weights =
      weights ? items_of<const double, cpu>(*weights) : view<const double, cpu>();
  const auto fill = [&](std::int64_t block, std::vector<id_pair<Id>>& pairs,
                        std::vector<double>& their_weights) {
    const std::size_t first = block * block_pairs;
    pairs.resize(std::min(block_pairs, count - first));
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = pair_at(first + i);
    if (weights)
      their_weights.assign(all_weights.data() + first, all_weights.data() + first + pairs.size());
  };
  request.arrays =
      pair_blocks<Id>{static_cast<std::int64_t>((count + block_pairs - 1) / block_pairs), fill,
                      weights.has_value()};
  return run(request);
}

nb::dict run_on_numbers(components_request request, const input_array& pairs,
                        const optional_array& weights) {
  return with_item_type<std::int64_t, std::uint64_t>(pairs, [&]<class Id>(Id) {
#if SKERRY_HAS_CUDA
    if (pairs.device_type() != nb::device::cpu::value && pairs.size() > 0) {
      request.arrays = device_pairs<Id>{
          items_of<const id_pair<Id>, gpu>(pairs),
          weights ? items_of<const double, gpu>(*weights) : view<const double, gpu>()};
      return run(request);
    }
#endif
    const auto items = items_of<const id_pair<Id>, cpu>(pairs);
    return run_on_pairs<Id>(
        request, items.size(), [&](std::size_t i) { return items[i]; }, weights);
  });
}

nb::dict run_on_texts(const components_request& request, const text_arrays& first_ids,
                      const text_arrays& second_ids, const optional_array& weights) {
  const text_column firsts(first_ids);
  const text_column seconds(second_ids);
  if (seconds.size() != firsts.size()) throw input_error("the columns differ in length");
  return run_on_pairs<std::string_view>(
      request, firsts.size(),
      [&](std::size_t i) { return id_pair<std::string_view>{firsts[i], seconds[i]}; }, weights);
}

id_list list_of_numbers(const input_array& ids) {
  return with_item_type<std::int64_t, std::uint64_t>(ids, [&]<class Id>(Id) {
    const auto items = items_of<const Id, cpu>(ids);
    return id_list(std::vector<Id>(items.begin(), items.end()));
  });
}

id_list list_of_texts(const text_arrays& ids) {
  const text_column texts(ids);
  std::vector<std::string> list(texts.size());
  for (std::size_t i = 0; i < list.size(); ++i) list[i] = texts[i];
  return list;
}

// Ids that stay in the core.
struct held_ids {
  id_list list;
};

nb::capsule stream_of_labels(const held_ids& ids, const input_array& labels,
                             const column_type& id_type, const std::string& component) {
  auto* const stream = new ArrowArrayStream{};
  nb::capsule capsule(stream, stream_capsule, [](void* pointer) noexcept {
    const std::unique_ptr<ArrowArrayStream> owned(static_cast<ArrowArrayStream*>(pointer));
    if (owned->release != nullptr) owned->release(owned.get());
  });
  const auto places = items_of<const vertex_t, cpu>(labels);
  released([&] { export_labels(cpu(), ids.list, places, id_type, stream, component); });
  return capsule;
}

// `solve(vertices, ends)` gives the smallest vertex of each vertex's component.
void set_oracle(components_request& request, const nb::handle& solve) {
  request.oracle = [solve](edge_list_view<cpu> graph) {
    const nb::gil_scoped_acquire held;
    const auto labels = nb::cast<input_array>(
        solve(graph.vertices,
              to_numpy<vertex_t>(std::vector<edge>(graph.edges.begin(), graph.edges.end()))));
    const auto items = items_of<const vertex_t, cpu>(labels);
    return std::vector<vertex_t>(items.begin(), items.end());
  };
}

nb::object path_in_forest(vertex_t vertices, const input_array& forest, vertex_t from,
                          vertex_t to) {
  auto found = released([&] {
    return detail::path_in_forest({vertices, items_of<const edge, cpu>(forest)}, from, to);
  });
  if (!found) return nb::none();
  return nb::make_tuple(to_numpy(std::move(found->vertices)), to_numpy(std::move(found->edges)));
}

}  // namespace

void bind_jobs(nb::module_& module) {
  using nb::arg;
  using request = components_request;
  nb::enum_<formula_ids>(module, "Formulas")
      .value("refuse", formula_ids::refuse)
      .value("guard", formula_ids::guard)
      .value("exact", formula_ids::exact);
  nb::enum_<components_algorithm>(module, "Algorithm")
      .value("auto", components_algorithm::automatic)
      .value("union_find", components_algorithm::union_find)
      .value("hook_jump", components_algorithm::hook_jump);
  nb::class_<column_type>(module, "ColumnType")
      .def(nb::init<>())
      .def("__getstate__",
           [](const column_type& self) {
             return std::array{int(self.is), self.bytes, self.precision, self.scale};
           })
      .def("__setstate__", [](column_type& self, const std::array<int, 4>& state) {
        new (&self) column_type{column_type::kind(state[0]), state[1], state[2], state[3]};
      });
  nb::class_<held_ids>(module, "Ids")
      .def_static("of_numbers",
                  [](const input_array& ids) { return held_ids{list_of_numbers(ids)}; })
      .def_static("of_texts", [](const text_arrays& ids) { return held_ids{list_of_texts(ids)}; })
      .def("stream_with", stream_of_labels);
  nb::class_<request> bound(module, "Request");
  bound.def(nb::init<>())
      .def_rw("thresholds", &request::thresholds)
      .def_rw("strong", &request::strong)
      .def_rw("at_most", &request::at_most)
      .def_prop_rw(
          "id", [](const request& self) { return self.id; },
          [](request& self, const std::string& column) { self.id = column; })
      .def_rw("link_by", &request::link_by)
      .def_rw("max_group", &request::max_group)
      .def_rw("vertices", &request::vertices)
      .def_rw("zero_based", &request::zero_based)
      .def_rw("keep_forest", &request::keep_forest)
      .def_rw("formulas", &request::formulas)
      .def_rw("force", &request::force)
      .def_rw("device", &request::device)
      .def_rw("gpu_memory", &request::gpu_memory)
      .def_rw("algorithm", &request::algorithm)
      .def("set_reading", [](request& self, const reading& options) { self.reading = options; })
      .def("set_backend", [](request& self, const any_place& place) { self.backend = place.on; })
      .def("set_nodes", [](request& self, held_ids& ids) { self.node_ids = std::move(ids.list); })
      .def("set_oracle", set_oracle, nb::keep_alive<1, 2>())
      .def("run_on_files",
           [](request self, const std::vector<path>& files) {
             self.files.assign(files.begin(), files.end());
             return run(self);
           })
      .def("run_on_numbers", run_on_numbers, arg(), arg().none())
      .def("run_on_texts", run_on_texts, arg(), arg(), arg().none());
  for (const auto& [name, field] : {std::pair{"nodes", &request::nodes},
                                    {"previous", &request::previous},
                                    {"parameters", &request::parameters},
                                    {"labels", &request::labels},
                                    {"components", &request::components},
                                    {"duplicates", &request::duplicates},
                                    {"annotate", &request::annotate},
                                    {"sizes", &request::sizes},
                                    {"plot", &request::plot},
                                    {"largest", &request::largest},
                                    {"forest", &request::forest},
                                    {"merges", &request::merges},
                                    {"bridges", &request::bridges},
                                    {"condensation", &request::condensation}}) {
    bound.def_prop_rw(
        name, [member = field](const request& self) { return self.*member; },
        [member = field](request& self, const path& file) { self.*member = file; });
  }
  module.def("path_in_forest", path_in_forest);
}

}  // namespace skerry::python
