#include "packing.hpp"

#include "bytes/input.hpp"

#include <fcntl.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include <stdexcept>
#include <utility>

namespace skerry::test {

std::string gzipped(std::string_view bytes) {
  z_stream state{};
  deflateInit2(&state, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&state, bytes.size()), '\0');
  state.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  state.avail_in = uInt(bytes.size());
  state.next_out = reinterpret_cast<Bytef*>(packed.data());
  state.avail_out = uInt(packed.size());
  deflate(&state, Z_FINISH);
  packed.resize(state.total_out);
  deflateEnd(&state);
  return packed;
}

std::string content_of(const std::string& path) {
  detail::input content(path);
  std::string all;
  std::string block(1000, '\0');
  while (const std::size_t count = content.read(block)) all.append(block, 0, count);
  return all;
}

filled_pipe::filled_pipe(std::string_view bytes, bool left_open) {
  if (::pipe2(ends_, O_NONBLOCK) != 0 ||
      ::write(ends_[1], bytes.data(), bytes.size()) != std::ssize(bytes)) {
    throw std::runtime_error("cannot fill a pipe");
  }
  if (!left_open) ::close(std::exchange(ends_[1], -1));
}

filled_pipe::~filled_pipe() {
  for (const int end : ends_) {
    if (end >= 0) ::close(end);
  }
}

}  // namespace skerry::test
