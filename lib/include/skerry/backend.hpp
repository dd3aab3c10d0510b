// The two places where Skerry computes. Every algorithm takes one as its first argument.
#pragma once

#include <skerry/config.hpp>

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

struct CUstream_st;  // What a cudaStream_t points to.

namespace skerry {

/// The host's cores. Every call on this back end has finished when it returns.
class cpu {
 public:
  static constexpr std::string_view name = "cpu";

  /// With no count, or 0, uses `OMP_NUM_THREADS`, or else every core that the process's affinity
  /// and CPU quota allow. Any count is cut to 1,024, to `OMP_THREAD_LIMIT`, and to what fits the
  /// process's limits on memory. A negative count is an `input_error`.
  cpu() : cpu(0) {}
  explicit cpu(int threads);

  [[nodiscard]] int threads() const noexcept { return threads_; }
  void synchronize() const noexcept {}

 private:
  int threads_;
};

#if SKERRY_HAS_CUDA

class gpu;

namespace detail {
struct gpu_state;
const std::shared_ptr<gpu_state>& state_of(const gpu& on) noexcept;
}  // namespace detail

/// One CUDA device, with a stream and a memory pool. Work is ordered on the stream, and each
/// contract says whether its call waits. Copies share the stream and the pool, which last until
/// the last copy and the last array are gone.
class gpu {
 public:
  static constexpr std::string_view name = "gpu";

  /// Starts CUDA on a device, with a stream of its own. Throws `backend_unavailable`.
  gpu() : gpu(0) {}
  explicit gpu(int device);
  /// Works on the caller's stream, which must outlive everything made with this back end.
  gpu(int device, CUstream_st* stream);

  [[nodiscard]] int device() const noexcept;
  [[nodiscard]] CUstream_st* stream() const noexcept;
  /// The device's product name.
  [[nodiscard]] std::string model() const;
  /// Waits for everything queued on the stream.
  void synchronize() const;
  /// Makes this stream's later work follow all that is now queued on another of the device. Neither
  /// this nor `hold_back` waits.
  void wait_for(CUstream_st* other) const;
  /// Makes the other stream's later work follow all that is now queued on this one.
  void hold_back(CUstream_st* other) const;
  /// Gives the driver the memory that the pool keeps for later arrays. Waits.
  void release_memory() const;

 private:
  friend const std::shared_ptr<detail::gpu_state>& detail::state_of(const gpu& on) noexcept;

  std::shared_ptr<detail::gpu_state> state_;
};

/// One of this build's back ends, to be picked once and visited.
using any_backend = std::variant<cpu, gpu>;

template <class B>
concept backend = std::same_as<B, cpu> || std::same_as<B, gpu>;

#else

using any_backend = std::variant<cpu>;

template <class B>
concept backend = std::same_as<B, cpu>;

#endif

}  // namespace skerry
