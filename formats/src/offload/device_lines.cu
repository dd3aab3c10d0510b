// Plain lines on the device. Each reading thread has a pinned buffer and a stream, on which it
// uploads and parses its chunk; meanwhile the others read theirs, and the back end's own stream
// maps and unites earlier ones.
#include "backend/atomics.hpp"
#include "backend/gpu_packets.cuh"
#include "backend/gpu_warps.cuh"
#include "offload/formed_lines.hpp"
#include "text/chunk.hpp"

namespace skerry::detail {
namespace {

constexpr int bytes_per_thread = packet<char>::size;

struct chunk_findings {
  unsigned lines;
  unsigned declined;
  unsigned has_zero;
  counter largest[2];
};

// A bit for each of a thread's bytes at which a line starts.
__device__ unsigned line_starts(const char* text, int first, int size) {
  const auto own = packet<char>::of(*reinterpret_cast<const uint4*>(text + first));
  char before = first == 0 ? '\n' : text[first - 1];
  unsigned starts = 0;
#pragma unroll
  for (int i = 0; i < bytes_per_thread; ++i) {
    const bool starts_line = before == '\n' || (before == '\r' && own.items[i] != '\n');
    starts |= (starts_line && first + i < size ? 1U : 0U) << i;
    before = own.items[i];
  }
  return starts;
}

// Where this thread's lines go among the chunk's. Edges have no order, so warps take turns freely.
__device__ unsigned reserve_lines(int count, chunk_findings& found) {
  const int through = sum_through_lane(count);
  unsigned first = 0;
  if (lane_in_warp() == warp_size - 1)
    first = atomicAdd(&found.lines, static_cast<unsigned>(through));
  return from_last_lane(first) + through - count;
}

__device__ void report_bounds(const edge_totals& own, chunk_findings& found) {
  if (own.has_zero) found.has_zero = 1;
  for (const int end : {0, 1}) {
    const counter largest = warp_max(counter{own.largest[end]});
    if (lane_in_warp() == 0) atomicMax(found.largest + end, largest);
  }
}

// A thread parses the lines that start in its bytes, however far they reach.
__global__ void parse_lines(const char* text, int size, line_form form, ulonglong2* edges,
                            chunk_findings* found) {
  const auto first = static_cast<int>(thread_in_grid()) * bytes_per_thread;
  unsigned starts = first < size ? line_starts(text, first, size) : 0;
  edge_totals own;
  for (unsigned line = reserve_lines(__popc(starts), *found); starts != 0;
       starts &= starts - 1, ++line) {
    std::uint64_t ids[2];
    if (line >= most_plain_lines(size) ||
        read_formed_line(text + first + __ffs(starts) - 1, form, ids) == nullptr) {
      found->declined = 1;
      break;
    }
    edges[line] = {ids[0], ids[1]};
    add_edge_to(own, ids);
  }
  if (form.measured) report_bounds(own, *found);
}

// The device reads pinned memory directly, at six times the rate of any other.
class pinned_memory final : public std::pmr::memory_resource {
 public:
  explicit pinned_memory(int device) : device_(device) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    const device_scope scope(device_);
    void* pointer = nullptr;
    check(cudaHostAlloc(&pointer, bytes, cudaHostAllocDefault), "pinning a buffer");
    return pointer;
  }
  void do_deallocate(void* pointer, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    const device_scope scope(device_);
    cudaFreeHost(pointer);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  int device_;
};

using device_consumer = std::function<void(const device_id_batch&)>;

class device_lines final : public line_offload {
 public:
  device_lines(const gpu& device, const line_form& form, device_consumer consume)
      : device_(device),
        form_(form),
        consume_(std::move(consume)),
        pinned_(device.device()),
        found_on_host_(1, &pinned_),
        found_(device, 1) {
    const device_scope scope(device_);
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), doing);
    stream_.reset(stream);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), doing);
    buffers_free_.reset(event);
  }

  std::pmr::memory_resource* memory() override { return &pinned_; }

  std::optional<edge_totals> parse(std::string_view text) override {
    // Only a very long line makes a chunk this large, and one thread would have to read it.
    constexpr std::size_t most_bytes = std::size_t{16} << 20;
    if (text.size() > most_bytes) return std::nullopt;
    const device_scope scope(device_);
    make_room(text.size());
    cudaStream_t stream = stream_.get();
    check(cudaMemcpyAsync(text_.data(), text.data(), text.size() + chunk_padding,
                          cudaMemcpyHostToDevice, stream),
          doing);
    check(cudaMemsetAsync(found_.data(), 0, sizeof(chunk_findings), stream), doing);
    const auto size = static_cast<int>(text.size());
    launch(device_, parse_lines,
           {.blocks = divide_up(size, bytes_per_thread * default_block_size), .stream = stream},
           text_.data(), size, form_, edges_.data(), found_.data());
    check(cudaMemcpyAsync(found_on_host_.data(), found_.data(), sizeof(chunk_findings),
                          cudaMemcpyDeviceToHost, stream),
          doing);
    check(cudaStreamSynchronize(stream), doing);

    const chunk_findings& found = found_on_host_.front();
    if (found.declined != 0) return std::nullopt;
    return edge_totals{found.lines, {found.largest[0], found.largest[1]}, found.has_zero != 0};
  }

  void deliver() override {
    const auto* ids = reinterpret_cast<const std::uint64_t*>(edges_.data());
    consume_({.values = view<const std::uint64_t, gpu>(
                  ids, 2 * std::size_t{found_on_host_.front().lines}),
              .bipartite = form_.bipartite});
    follow_back_end();
  }

 private:
  static constexpr const char* doing = "parsing text";

  void make_room(std::size_t bytes) {
    if (bytes + chunk_padding <= text_.size()) return;
    // Chunks differ in size by a line or two.
    const std::size_t room = bytes + bytes / 16;
    text_ = {device_, room + chunk_padding};
    edges_ = {device_, most_plain_lines(room)};
    follow_back_end();
  }

  // The back end's stream allocates the buffers and reads the edges, so this one must wait for it.
  void follow_back_end() {
    const device_scope scope(device_);
    check(cudaEventRecord(buffers_free_.get(), device_.stream()), doing);
    check(cudaStreamWaitEvent(stream_.get(), buffers_free_.get(), cudaEventWaitDefault), doing);
  }

  gpu device_;
  line_form form_;
  device_consumer consume_;
  pinned_memory pinned_;
  std::pmr::vector<chunk_findings> found_on_host_;
  array<chunk_findings, gpu> found_;
  array<char, gpu> text_;
  array<ulonglong2, gpu> edges_;
  std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> stream_{nullptr, &cudaStreamDestroy};
  std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> buffers_free_{nullptr,
                                                                         &cudaEventDestroy};
};

}  // namespace

offload_source offload_to_device(const gpu& device, device_consumer consume) {
  return {.make =
              [=](const line_form& form) {
                return std::make_unique<device_lines>(device, form, consume);
              },
          // Each chunk costs nine calls to the driver, which takes them from one thread at a time.
          .chunk_bytes = std::size_t{4} << 20,
          // These fill the link twice over, and pinning more buffers takes time.
          .most_threads = 32};
}

}  // namespace skerry::detail
