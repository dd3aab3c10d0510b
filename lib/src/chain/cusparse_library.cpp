#include "chain/cusparse_library.hpp"

#include <skerry/error.hpp>

#include <dlfcn.h>

namespace skerry::detail {
namespace {

void* require(void* found) {
  if (found != nullptr) return found;
  throw backend_unavailable(std::string("cuSPARSE cannot be loaded: ") + dlerror() +
                            "; install " SKERRY_CUSPARSE_PACKAGE);
}

cusparse_library load() {
  const std::string name = "libcusparse.so." + std::to_string(CUSPARSE_VER_MAJOR);
  void* handle = dlopen(name.c_str(), RTLD_NOW);
  if (handle == nullptr) handle = dlopen((SKERRY_CUSPARSE_FOLDER "/" + name).c_str(), RTLD_NOW);
  require(handle);

  cusparse_library library;
#define SKERRY_LOAD(name) \
  library.name = reinterpret_cast<decltype(library.name)>(require(dlsym(handle, #name)));
  SKERRY_CUSPARSE_FUNCTIONS(SKERRY_LOAD)
  return library;
}

}  // namespace

const cusparse_library& cusparse_library::get() {
  static const cusparse_library library = load();
  return library;
}

void cusparse_library::check(cusparseStatus_t status) const {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  if (status == CUSPARSE_STATUS_ALLOC_FAILED) throw out_of_memory("out of memory in cuSPARSE");
  throw device_error(std::string("cuSPARSE failed: ") + cusparseGetErrorString(status));
}

std::shared_ptr<cusparseContext> cusparse_library::open(const gpu& on) const {
  cusparseHandle_t created = nullptr;
  check(cusparseCreate(&created));
  std::shared_ptr<cusparseContext> handle(created, cusparseDestroy);
  check(cusparseSetStream(created, on.stream()));
  return handle;
}

}  // namespace skerry::detail
