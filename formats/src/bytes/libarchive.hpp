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
inline void* libarchive() {
  static void* const library = dlopen(SKERRY_LIBARCHIVE_SONAME, RTLD_LAZY | RTLD_LOCAL);
  return library;
}

// Call it before any of the functions.
inline void require_libarchive(const std::string& file) {
  if (libarchive() != nullptr) return;
  throw input_error(file, 0,
                    "it needs " SKERRY_LIBARCHIVE_SONAME
                    ", which cannot be loaded; install libarchive, or unpack the file first");
}

#define SKERRY_LOADED(name) reinterpret_cast<decltype(&(name))>(dlsym(libarchive(), #name))
#else
inline void require_libarchive(const std::string& /*file*/) {}

#define SKERRY_LOADED(name) (name)
#endif

}  // namespace skerry::detail
