// Lets a file be read in slabs, with a pause after each, by one process or by several at once.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace skerry::detail {

// Several readers each open the file and read its header. Then they take the body a slab each, in
// their order, and again until it ends. Each delivers the records of its own slabs, whose positions
// mean nothing, and ends with the summary and the warnings of the whole file.
//
// The functions are called on the thread that began the read, by all readers alike. All throw for a
// fault in the body. A reader that fails in another way calls none again, so they must then throw
// on the others.
struct file_share {
  int reader = 0;
  int readers = 1;
  // Of text, once it is unpacked.
  std::size_t slab_bytes = 0;
  // Follows each slab, when no consumer is running. Unset, the file is read in one go.
  std::function<void()> pause{};
  // Sends item r to reader r, and returns what each sent to this one. Only several readers need it.
  std::function<std::vector<std::string>(std::span<const std::string>)> exchange{};

  // What each reader gives.
  [[nodiscard]] std::vector<std::string> pool(const std::string& own) const {
    return exchange(std::vector(readers, own));
  }
};

}  // namespace skerry::detail
