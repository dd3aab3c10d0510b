#include "edges/plain_run.hpp"

#include "offload/plain_lines.hpp"
#include "strings/digits_avx2.hpp"

namespace skerry::detail {
namespace {

template <auto read_line>
const char* read_run(const char* at, char separator, bool allows_more, std::uint64_t*& ids) {
  std::uint64_t* out = ids;
  for (const char* next = nullptr; (next = read_line(at, separator, allows_more, out)) != nullptr;
       at = next) {
    out += 2;
  }
  ids = out;
  return at;
}

#if defined(__x86_64__)

// One load shows where both ids end, so the next line's load need not wait for their values.
[[gnu::target("avx2,bmi,bmi2")]] const char* read_line_avx2(const char* at, char separator,
                                                            bool allows_more, std::uint64_t* ids) {
  const unsigned others = non_digits(at);
  const unsigned first_length = _tzcnt_u32(others);
  const unsigned end = _tzcnt_u32(_blsr_u32(others));
  const unsigned second_length = end - first_length - 1;
  const char* const second = at + first_length + 1;
  const bool usual = first_length - 1 < lane_bytes && second_length - 1 < lane_bytes &&
                     end < 2 * lane_bytes && at[first_length] == separator && *at != '0' &&
                     *second != '0';
  if (!usual) [[unlikely]] {
    return read_plain_line(at, separator, allows_more, ids);
  }
  convert_pair(at, first_length, second, second_length, ids);
  return finish_plain_line(at + end, separator, allows_more);
}

[[gnu::target("avx2,bmi,bmi2"), gnu::flatten]] const char* read_run_avx2(const char* at,
                                                                         char separator,
                                                                         bool allows_more,
                                                                         std::uint64_t*& ids) {
  return read_run<read_line_avx2>(at, separator, allows_more, ids);
}

#endif

}  // namespace

const char* read_plain_run(const char* at, char separator, bool allows_more, std::uint64_t*& ids) {
#if defined(__x86_64__)
  if (has_avx2()) return read_run_avx2(at, separator, allows_more, ids);
#endif
  return read_run<read_plain_line>(at, separator, allows_more, ids);
}

}  // namespace skerry::detail
