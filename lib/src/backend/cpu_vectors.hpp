// Picks the host's vector instructions at run time. Fused multiply-adds are left out, so that every
// x86 processor gives the same bits.
#pragma once

namespace skerry::detail {

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] auto with_avx2(const Work& work) {
  return work();
}
#endif

// Asks for what lies a little way past `count` items of a stream. The processor's own prefetcher
// stops at each page, and falls behind while the stream pauses. Asking past the end does no harm.
template <class T>
void prefetch_ahead(const T* items, int count, int ahead_bytes = 3 << 10) {
  constexpr int line_bytes = 64;
  for (int along = 0; along < count * int{sizeof(T)}; along += line_bytes) {
    __builtin_prefetch(reinterpret_cast<const char*>(items) + ahead_bytes + along);
  }
}

// Calls `work()`, compiled for the widest vectors that this processor has.
template <class Work>
auto vectorised(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return with_avx2(work);
#endif
  return work();
}

}  // namespace skerry::detail
