// The functions of libarchive. A shared one is loaded at first use: with the libraries that it
// brings, it would take a fifth of the time of a job on a small file.
#pragma once

#include <skerry/error.hpp>

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>

#include <string>

namespace skerry::detail {

#ifdef SKERRY_LIBARCHIVE_SONAME
// A failure is not remembered, so the next file tries again.
inline void* libarchive(const std::string& file = {}) {
  static void* const library = [&] {
    if (void* const opened = dlopen(SKERRY_LIBARCHIVE_SONAME, RTLD_LAZY | RTLD_LOCAL))
      return opened;
    throw input_error(file, 0,
                      std::string("it needs libarchive, but ") + dlerror() +
                          "; install libarchive, or unpack the file first");
  }();
  return library;
}

// Call it before any of the functions.
inline void require_libarchive(const std::string& file) { libarchive(file); }

#define SKERRY_LOADED(name) reinterpret_cast<decltype(&(name))>(dlsym(libarchive(), #name))
#else
inline void require_libarchive(const std::string& /*file*/) {}

#define SKERRY_LOADED(name) (name)
#endif

}  // namespace skerry::detail
