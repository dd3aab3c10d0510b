// Tells whether a file reads back as the edges that were written to it, without keeping them.
#pragma once

#include <skerry/detail/id_labels.hpp>
#include <skerry/formats/write_options.hpp>

#include <atomic>
#include <optional>
#include <string>

namespace skerry::data {

inline detail::vertex_id natural_id(std::uint64_t value) {
  return {detail::id_side::plain, detail::id_kind::natural, value, {}};
}

// Depends on how each edge's ids are spelled and on its weight, and not on the order of the edges.
class edge_fingerprint {
 public:
  // Any number of threads may call this at once.
  void add(const detail::vertex_id& source, const detail::vertex_id& target,
           const double* weight = nullptr);

  // Reads the file as `ccomp` would, and says how it differs, if it does.
  [[nodiscard]] std::optional<std::string> difference_from(
      const std::string& path, bool text_ids, int threads,
      formula_ids formulas = formula_ids::exact) const;

 private:
  std::atomic<std::uint64_t> sum_ = 0;
  std::atomic<bool> has_weights_ = false;
};

}  // namespace skerry::data
