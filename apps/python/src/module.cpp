// The module: its errors and back ends, and the text that crosses into Python.
#include "bindings.hpp"

#include <nanobind/stl/string.h>

namespace skerry::python {
namespace {

// Raises what the function or class of skerry._errors that has this name makes.
template <class... Arguments>
void raise(const char* name, const Arguments&... arguments) {
  const nb::object failure = nb::module_::import_("skerry._errors").attr(name)(arguments...);
  PyErr_SetObject(failure.type().ptr(), failure.ptr());
}

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const input_error& fault) {
    raise("from_core", to_str(fault.file()), fault.line(), to_str(fault.cause()));
  } catch (const out_of_memory& fault) {
    PyErr_SetString(PyExc_MemoryError, fault.what());
  } catch (const backend_unavailable& fault) {
    raise("BackendUnavailableError", to_str(fault.what()));
  } catch (const error& fault) {
    raise("Error", to_str(fault.what()));
  }
}

any_place start_gpu([[maybe_unused]] int device, [[maybe_unused]] bool on_default_stream) {
#if SKERRY_HAS_CUDA
  return {on_default_stream ? gpu(device, nullptr) : gpu(device)};
#else
  throw backend_unavailable("no GPU: this build of Skerry has no CUDA");
#endif
}

// Calls `body` if the back end is a GPU.
template <class Body>
void on_gpu([[maybe_unused]] const any_place& place, [[maybe_unused]] const Body& body) {
#if SKERRY_HAS_CUDA
  if (const gpu* device = std::get_if<gpu>(&place.on)) body(*device);
#endif
}

void bind_backend(nb::module_& module) {
  nb::class_<any_place>(module, "Backend")
      .def_static("cpu", [](int threads) { return any_place{cpu(threads)}; })
      .def_static("gpu", start_gpu, without_gil())
      .def_prop_ro("name",
                   [](const any_place& place) {
                     return std::visit([]<backend B>(const B&) { return std::string(B::name); },
                                       place.on);
                   })
      .def(
          "wait_for",
          [](const any_place& place, std::uintptr_t stream) {
            on_gpu(place, [=](const auto& device) { device.wait_for(as_stream(stream)); });
          },
          without_gil())
      .def(
          "release_memory",
          [](const any_place& place) {
            on_gpu(place, [](const auto& device) { device.release_memory(); });
          },
          without_gil());
}

}  // namespace

nb::str to_str(std::string_view bytes) {
  PyObject* const text =
      PyUnicode_DecodeUTF8(std::to_address(bytes.begin()), std::ssize(bytes), "surrogateescape");
  if (text == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(text);
}

nb::object to_python(id_list ids) {
  return std::visit(
      []<class Id>(std::vector<Id>& each) -> nb::object {
        if constexpr (std::integral<Id>) {
          return to_numpy(std::move(each));
        } else {
          nb::list texts;
          for (const std::string& id : each) texts.append(to_str(id));
          return texts;
        }
      },
      ids);
}

nb::list to_python(std::vector<std::vector<vertex_t>> partitions) {
  nb::list arrays;
  for (auto& labels : partitions) arrays.append(to_numpy(std::move(labels)));
  return arrays;
}

}  // namespace skerry::python

NB_MODULE(_core, module) {
  using namespace skerry::python;
  // Back ends are cached until the process ends.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = SKERRY_VERSION;
  bind_backend(module);
  bind_chain(module);
  bind_components(module);
  bind_files(module);
  bind_jobs(module);
  bind_utilities(module);
}
