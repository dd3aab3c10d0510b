// Which line each entry of a file is on, for faults that show only once many entries are known.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

namespace skerry::detail {

// It takes memory only where comments or blank lines come between entries.
class entry_lines {
 public:
  // The entries from `entry` on are on consecutive lines from `line`. Call it in file order.
  void start_run(std::int64_t entry, std::int64_t line) {
    if (runs_.empty() || line_of(entry) != line) runs_.push_back({entry, line});
  }

  [[nodiscard]] std::int64_t line_of(std::int64_t entry) const {
    const run& found = *std::prev(std::ranges::upper_bound(runs_, entry, {}, &run::entry));
    return found.line + (entry - found.entry);
  }

 private:
  struct run {
    std::int64_t entry;
    std::int64_t line;
  };

  std::vector<run> runs_;
};

}  // namespace skerry::detail
