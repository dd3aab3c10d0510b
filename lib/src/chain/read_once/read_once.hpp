// The stages of B M B^T as one, which reads B once.
#pragma once

#include "chain/stage.hpp"

namespace skerry::detail {

template <scalar T>
struct sandwich {
  // The stage that applies last.
  sparse_rows<T> b;
  // The stage that applies first, unless it is known to be B^T. It may be a diagonal times that.
  std::optional<sparse_rows<T>> first;
  // A stage between them, which may be block-diagonal.
  std::optional<sparse_rows<T>> middle;
};

template <scalar T>
struct read_once_offer {
  // Null unless the stages have that form, and it pays.
  std::function<stage_pointer<T>()> build;
  std::string reason;
  // What a product would move, with x and y.
  std::int64_t bytes = 0;
};

// The shapes fit, and no matrix has more than `most_copied_entries`. Starting a kernel costs
// `launch_bytes`; with none, the offer need not pay. The stage that is built may be given one array
// as x and y. Waits.
template <scalar T, backend B>
read_once_offer<T> offer_read_once(const B& on, const sandwich<T>& stages,
                                   std::optional<std::int64_t> launch_bytes);

}  // namespace skerry::detail
