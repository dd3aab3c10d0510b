#include "columnar/module.hpp"

#include <skerry/error.hpp>

#include <dlfcn.h>

#include <filesystem>

namespace skerry::detail {
namespace {

struct loaded_module {
  const arrow_module* functions = nullptr;
  std::string failure = "this Skerry was built without it";
};

// The module is in a folder beside this library. It is never unloaded, as Arrow has threads.
loaded_module load() {
  loaded_module loaded;
  Dl_info library{};
  dladdr(reinterpret_cast<const void*>(&load), &library);
  const auto path = std::filesystem::path(library.dli_fname).parent_path() / SKERRY_ARROW_MODULE;
  if (std::error_code missing; !std::filesystem::exists(path, missing)) return loaded;
  if (void* const handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
    loaded.functions = static_cast<const arrow_module*>(dlsym(handle, "skerry_arrow_module"));
  }
  if (loaded.functions == nullptr) loaded.failure = dlerror();  // NOLINT(concurrency-mt-unsafe)
  return loaded;
}

}  // namespace

const arrow_module& load_arrow(const std::string& file) {
  static const loaded_module loaded = load();
  if (loaded.functions != nullptr) return *loaded.functions;
  throw input_error(file, 0,
                    "Parquet, Arrow and JSON lines need Apache Arrow, but " + loaded.failure +
                        "; install pyarrow and build Skerry again, or use CSV");
}

}  // namespace skerry::detail
