// The parts of the module `skerry._core`, whose types are in _core.pyi.
#pragma once

#include "arrays.hpp"

#include <skerry/formats/graphs.hpp>

#include <string_view>

namespace skerry::python {

// The options of one read, and what it had to say.
struct reading : graph_options {
  reading() {
    on_warning = [said = warnings](const read_warning& each) {
      said->emplace_back(input_error(each.file, each.line, each.message).what());
    };
  }

  std::shared_ptr<std::vector<std::string>> warnings = std::make_shared<std::vector<std::string>>();
};

// The name that the protocol of `__arrow_c_stream__` gives its capsules.
inline constexpr const char* stream_capsule = "arrow_array_stream";

void bind_chain(nb::module_& module);
void bind_components(nb::module_& module);
void bind_files(nb::module_& module);
void bind_jobs(nb::module_& module);
void bind_utilities(nb::module_& module);

// Bytes that are not UTF-8 are kept as surrogates, as in Python's file names.
nb::str to_str(std::string_view bytes);

// An array of numbers, or a list of text.
nb::object to_python(id_list ids);
// A list of arrays.
nb::list to_python(std::vector<std::vector<vertex_t>> partitions);

}  // namespace skerry::python
