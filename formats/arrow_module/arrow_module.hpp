// The parts of the module, and what they share. It is the only code that includes Apache Arrow.
#pragma once

#include "columnar/module.hpp"

#include <arrow/result.h>

namespace skerry::detail {

inline void check(const arrow::Status& status) {
  if (status.ok()) return;
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  throw arrow_failure(status.message().substr(0, status.message().find('\n')));
}

template <class T>
T checked(arrow::Result<T> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

std::unique_ptr<batch_source> open_parquet(const std::string& path);
std::unique_ptr<batch_source> open_ipc(const std::string& path, bool is_stream);
arrow_batch parse_json(std::string_view objects);
std::unique_ptr<batch_writer> make_writer(writer_settings settings);

}  // namespace skerry::detail
