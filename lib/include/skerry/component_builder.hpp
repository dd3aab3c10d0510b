// Connected components of pairs of ids that arrive in batches, such as the rows of a table.
#pragma once

#include <skerry/components.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace skerry {

/// What names a vertex: any 64-bit number, or any bytes up to 64 KiB.
template <class Id>
concept id_type = std::same_as<Id, std::int64_t> || std::same_as<Id, std::uint64_t> ||
                  std::same_as<Id, std::string_view>;

template <id_type Id>
struct id_pair {
  Id first;
  Id second;
};

/// Every vertex with its component, the same whatever the back end, threads, batches or order.
template <id_type Id>
struct labelled_ids {
  /// In rising order: numbers by value, text by its bytes.
  std::vector<std::conditional_t<std::integral<Id>, Id, std::string>> ids;
  /// For each id, the place in `ids` of the smallest id in its component.
  std::vector<vertex_t> labels;
};

/// The vertices are the ids that appear; a pair of one id twice adds it alone. Pairs are not kept,
/// so memory follows the vertices, and the number of pairs has no limit. More than 2^31 - 1
/// vertices are an `input_error`, from `add` or from a later call.
///
/// One thread may use an object at a time; each call uses all of the back end. After an exception
/// from `add`, any of that batch's pairs may have been added.
template <id_type Id, backend B>
class component_builder {
 public:
  explicit component_builder(const B& on);
  component_builder(component_builder&&) noexcept;
  component_builder& operator=(component_builder&&) noexcept;
  ~component_builder();

  /// Has read the pairs, and copied the bytes of new ids, when it returns.
  void add(view<const id_pair<Id>, cpu> pairs);
#if SKERRY_HAS_CUDA
  /// Reads the pairs in the order of the back end's stream, and waits only now and then.
  void add(view<const id_pair<Id>, gpu> pairs)
    requires std::integral<Id> && std::same_as<B, gpu>;
#endif

  /// Each component size that occurs so far, largest first. Waits.
  [[nodiscard]] std::vector<size_count> sizes();
  /// The labels so far. Waits.
  [[nodiscard]] labelled_ids<Id> labels();

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace skerry
