#include <skerry/backend.hpp>
#include <skerry/detail/memory.hpp>

#include "backend/allocation.hpp"
#include "backend/cpu_loops.hpp"
#include "backend/machine_limits.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

namespace skerry {
namespace {

long number_in(const char* variable) {
  const char* const text = std::getenv(variable);
  return text == nullptr ? 0 : std::strtol(text, nullptr, 10);
}

// Job schedulers and other numerical libraries set and honour these variables.
int threads_for(int count) {
  static const long usual = number_in("OMP_NUM_THREADS");
  static const long limit = number_in("OMP_THREAD_LIMIT");
  const long wanted = count != 0 ? count : usual > 0 ? usual : detail::usable_cores();
  return static_cast<int>(
      std::min<long>({wanted, limit > 0 ? limit : wanted, detail::most_threads()}));
}

}  // namespace

cpu::cpu(int threads) : threads_(threads_for(threads)) {
  if (threads < 0) throw input_error("the thread count is negative: " + std::to_string(threads));
}

namespace detail {

memory<cpu> allocate(const cpu& /*host*/, std::size_t count, std::size_t item_bytes) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (count == 0) return {};
  const std::size_t bytes = allocation_bytes(count, item_bytes);
  const bool large = bytes >= huge_page;
  void* pointer = nullptr;
  // A system that overcommits would grant more than it has, and kill the process that used it.
  if ((large && !has_memory_for(bytes)) ||
      posix_memalign(&pointer, large ? huge_page : cache_line, bytes) != 0) {
    refuse_allocation("memory", bytes);
  }
  // Large arrays are probed at random, where small pages would miss the TLB on every access.
  if (large) madvise(pointer, bytes, MADV_HUGEPAGE);
  return memory<cpu>(pointer);
}

void release<cpu>::operator()(void* pointer) const noexcept { std::free(pointer); }

void copy_bytes(const cpu& host, const void* from, void* to, std::size_t bytes) {
  constexpr std::int64_t piece_bytes = std::int64_t{4} << 20;
  for_each_range(host, static_cast<std::int64_t>(bytes), piece_bytes,
                 [=](std::int64_t first, std::int64_t last) {
                   std::memcpy(static_cast<char*>(to) + first,
                               static_cast<const char*>(from) + first, last - first);
                 });
}

}  // namespace detail
}  // namespace skerry
