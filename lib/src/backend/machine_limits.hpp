// How much of the machine this process may use.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace skerry::detail {

struct cgroup_limits {
  // The quota of CPU time in cores, rounded up.
  std::optional<int> cores;
  std::optional<std::size_t> memory_bytes;
};

// The tightest limits of the process's control groups and their ancestors, under version 1 or 2.
// `root` is put before the paths in /proc and /sys.
cgroup_limits read_cgroup_limits(const std::string& root = "");

// The cores that the process may run on, or fewer if its quota of CPU time is less.
int usable_cores();

// How many threads fit in the process's limits on memory.
int most_threads();

// Whether the process can use so many bytes more without being killed for it.
bool has_memory_for(std::size_t bytes);

// Under OMP_PROC_BIND, a program's OpenMP runtime ties its main thread to one core, and new threads
// inherit that. This lets the calling thread run on all the cores that the runtime was given.
void undo_inherited_binding();

}  // namespace skerry::detail
