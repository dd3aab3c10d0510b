#include "backend/machine_limits.hpp"

#include <dlfcn.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <thread>
#include <vector>

namespace skerry::detail {
namespace {

// The positive numbers that a file starts with. A limit that is not set reads `max` or `-1`.
std::vector<std::int64_t> numbers_in(const std::string& path) {
  std::ifstream file(path);
  std::vector<std::int64_t> numbers;
  for (std::int64_t number = 0; file >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

template <class T>
void tighten(std::optional<T>& limit, std::int64_t value) {
  limit = std::min(limit.value_or(static_cast<T>(value)), static_cast<T>(value));
}

void read_group(const std::string& folder, bool is_version_2, cgroup_limits& limits) {
  auto time = numbers_in(folder + (is_version_2 ? "/cpu.max" : "/cpu.cfs_quota_us"));
  if (time.size() == 1)
    std::ranges::copy(numbers_in(folder + "/cpu.cfs_period_us"), std::back_inserter(time));
  if (time.size() == 2) tighten(limits.cores, (time[0] + time[1] - 1) / time[1]);
  const auto memory =
      numbers_in(folder + (is_version_2 ? "/memory.max" : "/memory.limit_in_bytes"));
  if (!memory.empty()) tighten(limits.memory_bytes, memory[0]);
}

const cgroup_limits& own_limits() {
  static const cgroup_limits limits = read_cgroup_limits();
  return limits;
}

// The cores in the places of the program's OpenMP runtime, if it has one that binds threads.
std::optional<cpu_set_t> openmp_cores() {
  const auto count_places = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_get_num_places"));
  const auto list_place =
      reinterpret_cast<void (*)(int, int*)>(dlsym(RTLD_DEFAULT, "omp_get_place_proc_ids"));
  if (count_places == nullptr || list_place == nullptr || count_places() == 0) return std::nullopt;
  cpu_set_t cores{};
  for (int place = 0; place < count_places(); ++place) {
    std::vector<int> members(sysconf(_SC_NPROCESSORS_CONF), -1);
    list_place(place, members.data());
    for (const int core : members) {
      if (core >= 0) CPU_SET(core, &cores);
    }
  }
  return cores;
}

// The lookup is slow, so it is made only where the environment asks for binding.
std::optional<cpu_set_t> cores_before_binding() {
  static const bool may_bind = std::getenv("OMP_PROC_BIND") != nullptr ||
                               std::getenv("OMP_PLACES") != nullptr ||
                               std::getenv("GOMP_CPU_AFFINITY") != nullptr;
  return may_bind ? openmp_cores() : std::nullopt;
}

}  // namespace

cgroup_limits read_cgroup_limits(const std::string& root) {
  cgroup_limits limits;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    std::istringstream fields(line);
    std::string controllers;
    std::string group;
    std::getline(std::getline(fields.ignore(std::ssize(line), ':'), controllers, ':'), group);
    if (!controllers.empty() && controllers != "memory" && controllers != "cpu" &&
        controllers.find("cpu,") == std::string::npos && !controllers.ends_with(",cpu")) {
      continue;
    }
    // A container may see its own group at the top of the mount, under a longer name.
    const std::string mount = std::string(root).append("/sys/fs/cgroup/").append(controllers);
    for (; group.size() > 1 && group.starts_with('/'); group.erase(group.rfind('/'))) {
      read_group(mount + group, controllers.empty(), limits);
    }
    read_group(mount, controllers.empty(), limits);
  }
  return limits;
}

int usable_cores() {
  cpu_set_t allowed{};
  if (const auto unbound = cores_before_binding()) {
    allowed = *unbound;
  } else {
    sched_getaffinity(0, sizeof allowed, &allowed);
  }
  // The call fails on a machine with more cores than the set can hold.
  const int cores = CPU_COUNT(&allowed) > 0 ? CPU_COUNT(&allowed)
                                            : static_cast<int>(std::thread::hardware_concurrency());
  return std::min(cores, own_limits().cores.value_or(cores));
}

int most_threads() {
  // A thread reserves 72 MiB of address space for its stack and its malloc arena, and uses a few
  // MiB for its buffers. Together the threads may take about a quarter of either limit.
  constexpr std::size_t address_space_per_thread = std::size_t{256} << 20;
  constexpr std::size_t memory_per_thread = std::size_t{16} << 20;
  static constexpr std::size_t most = 1024;
  static const int threads = [] {
    rlimit space{};
    rlimit data{};
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    const std::size_t fitting =
        std::min(std::min(space.rlim_cur, data.rlim_cur) / address_space_per_thread,
                 own_limits().memory_bytes.value_or(SIZE_MAX) / memory_per_thread);
    return static_cast<int>(std::clamp<std::size_t>(fitting, 1, most));
  }();
  return threads;
}

bool has_memory_for(std::size_t bytes) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  static const std::size_t installed = sysconf(_SC_PHYS_PAGES) * page;
  const std::size_t limit = own_limits().memory_bytes.value_or(installed);
  if (limit >= installed) return bytes <= installed;
  // The second number counts the resident pages, and the third those that a file backs.
  const auto pages = numbers_in("/proc/self/statm");
  return bytes + (pages.size() < 3 ? 0 : (pages[1] - pages[2]) * page) <= limit;
}

void undo_inherited_binding() {
  if (const auto cores = cores_before_binding()) sched_setaffinity(0, sizeof *cores, &*cores);
}

}  // namespace skerry::detail
