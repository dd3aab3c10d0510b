// Plain lines on the device. Each reading thread has a pinned buffer and a stream, on which it
// uploads and parses its chunk; meanwhile the others read theirs, and the back end's own stream
// maps and unites earlier ones.
#include "offload/formed_lines.hpp"
#include "offload/parse_lines.hpp"
#include "offload/pinned_memory.hpp"
#include "offload/squeezed_text.hpp"
#include "text/chunk.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

namespace skerry::detail {
namespace {

constexpr const char* doing = "parsing text";

// Each chunk costs ten calls to the driver, which takes them from one thread at a time.
constexpr std::size_t chunk_bytes = std::size_t{4} << 20;
// Only a very long line makes a chunk this large, and one thread would have to read it.
constexpr std::size_t most_bytes = std::size_t{16} << 20;

// Chunks differ in size by a line or two.
constexpr std::size_t with_slack(std::size_t bytes) { return bytes + bytes / 16; }

// What one reading thread holds on the device.
class device_lane {
 public:
  explicit device_lane(const gpu& device)
      : device_(device),
        pinned_(device.device(), chunk_bytes + chunk_bytes / 64),
        pinned_findings_(device.device(), 0),
        pinned_squeezed_(device.device(), 0),
        found_on_host_(1, &pinned_findings_),
        squeezed_on_host_(&pinned_squeezed_),
        found_(device, 1) {
    const device_scope scope(device_);
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), doing);
    stream_.reset(stream);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), doing);
    back_end_mark_.reset(event);
  }

  std::pmr::memory_resource* memory() { return &pinned_; }

  // Waits.
  chunk_findings parse(std::string_view text, const line_form& form, device_needs needs) {
    const device_scope scope(device_);
    prepare(text.size(), form);
    upload(text.data(), text_.data(), text.size() + chunk_padding);
    return parse_uploaded(text.size(), form, needs);
  }

  // The same, squeezed on the way. Nothing if it cannot be.
  std::optional<chunk_findings> fetch(std::size_t bytes, const text_reader& read,
                                      const line_form& form, device_needs needs) {
    const device_scope scope(device_);
    const std::size_t size = squeezed_size(bytes);
    if (squeezed_.size() < size) {
      squeezed_on_host_.resize(with_slack(std::max(size, squeezed_size(chunk_bytes))));
      squeezed_ = {device_, squeezed_on_host_.size()};
      await_allocations();
    }
    if (!squeeze(bytes, read, form.separator, squeezed_on_host_.data())) return std::nullopt;
    prepare(bytes, form);
    upload(squeezed_on_host_.data(), squeezed_.data(), size);
    unsqueeze(device_, stream_.get(), squeezed_.data(), form.separator,
              text_.borrow().subview(0, bytes));
    return parse_uploaded(bytes, form, needs);
  }

  [[nodiscard]] device_id_batch batch(std::size_t edges, std::size_t bytes,
                                      const line_form& form) const {
    return {.values = view<const std::uint64_t, gpu>(
                reinterpret_cast<const std::uint64_t*>(edges_.data()), 2 * edges),
            .kinds = view<const id_kind, gpu>(reinterpret_cast<const id_kind*>(kinds_.data()),
                                              form.texts ? 2 * edges : 0),
            .bipartite = form.bipartite,
            .weights = weights_.borrow().subview(0, form.weight ? edges : 0),
            .text = text_.borrow().subview(0, form.texts ? bytes : 0)};
  }

  // The edges are not overwritten until the work now on the back end's stream has run.
  void mark_back_end() {
    const device_scope scope(device_);
    check(cudaEventRecord(back_end_mark_.get(), device_.stream()), doing);
  }

 private:
  void await_mark() {
    check(cudaStreamWaitEvent(stream_.get(), back_end_mark_.get(), cudaEventWaitDefault), doing);
  }

  // The back end's stream makes them.
  void await_allocations() {
    mark_back_end();
    await_mark();
  }

  void prepare(std::size_t bytes, const line_form& form) {
    make_room(bytes, form.weight.has_value());
    // The ids of the last chunk may still point into its text.
    if (std::exchange(lends_text_, form.texts.has_value())) await_mark();
  }

  void upload(const void* from, void* to, std::size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream_.get()), doing);
  }

  chunk_findings parse_uploaded(std::size_t bytes, const line_form& form, device_needs needs) {
    cudaStream_t stream = stream_.get();
    await_mark();
    parse_lines(device_, stream, text_.borrow().subview(0, bytes), form,
                {edges_.data(), kinds_.data(), weights_.data(), needs.negated_weights,
                 needs.order ? counts_.data() : nullptr, found_.data()});
    check(cudaMemcpyAsync(found_on_host_.data(), found_.data(), sizeof(chunk_findings),
                          cudaMemcpyDeviceToHost, stream),
          doing);
    check(cudaStreamSynchronize(stream), doing);
    return found_on_host_.front();
  }

  void make_room(std::size_t bytes, bool weighted) {
    if (bytes + 2 * chunk_padding <= text_.size() && (!weighted || !weights_.empty())) return;
    const std::size_t room = with_slack(bytes);
    // It stays empty if memory runs out, as the lane may still pass to another file.
    text_ = {};
    edges_ = {device_, most_plain_lines(room)};
    kinds_ = {device_, edges_.size()};
    counts_ = {device_, room / bytes_per_count + 2};
    weights_ = {device_, weighted ? edges_.size() : 0};
    text_ = {device_, room + 2 * chunk_padding};
    await_allocations();
  }

  gpu device_;
  pinned_memory pinned_;
  pinned_memory pinned_findings_;
  pinned_memory pinned_squeezed_;
  std::pmr::vector<chunk_findings> found_on_host_;
  std::pmr::vector<std::uint8_t> squeezed_on_host_;
  array<chunk_findings, gpu> found_;
  array<std::uint8_t, gpu> squeezed_;
  array<char, gpu> text_;
  array<ulonglong2, gpu> edges_;
  array<uchar2, gpu> kinds_;
  array<double, gpu> weights_;
  array<unsigned, gpu> counts_;
  bool lends_text_ = false;
  std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> stream_{nullptr, &cudaStreamDestroy};
  std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> back_end_mark_{nullptr,
                                                                          &cudaEventDestroy};
};

}  // namespace

class lane_pool {
 public:
  explicit lane_pool(gpu device) : device_(std::move(device)) {}

  std::unique_ptr<device_lane> take() {
    const std::scoped_lock held(mutex_);
    if (idle_.empty()) {
      idle_.reserve(++made_);
      return std::make_unique<device_lane>(device_);
    }
    std::unique_ptr<device_lane> lane = std::move(idle_.back());
    idle_.pop_back();
    return lane;
  }
  void give_back(std::unique_ptr<device_lane> lane) {
    const std::scoped_lock held(mutex_);
    idle_.push_back(std::move(lane));
  }

 private:
  gpu device_;
  std::mutex mutex_;
  std::size_t made_ = 0;
  std::vector<std::unique_ptr<device_lane>> idle_;
};

namespace {

// Holds a lane for one file.
class device_lines final : public line_offload {
 public:
  device_lines(std::shared_ptr<lane_pool> pool, const line_form& form, device_consumer consume,
               device_needs needs)
      : pool_(std::move(pool)),
        lane_(pool_->take()),
        form_(form),
        consume_(std::move(consume)),
        needs_(needs),
        is_squeezed_(!form.texts) {}
  device_lines(const device_lines&) = delete;
  device_lines& operator=(const device_lines&) = delete;
  ~device_lines() override { pool_->give_back(std::move(lane_)); }

  std::pmr::memory_resource* memory() override { return lane_->memory(); }

  std::optional<edge_totals> parse(std::string_view text) override {
    if (text.size() > most_bytes) return std::nullopt;
    return keep(lane_->parse(text_ = text, form_, needs_));
  }

  std::optional<edge_totals> fetch(std::size_t bytes, const text_reader& read) override {
    if (!is_squeezed_ || bytes > most_bytes) return std::nullopt;
    text_ = {};
    const auto found = lane_->fetch(bytes, read, form_, needs_);
    const auto totals = found ? keep(*found) : std::nullopt;
    // A file that has one such chunk is likely to have more, each of which would be read twice.
    is_squeezed_ = totals.has_value();
    return totals;
  }

  void deliver(std::int64_t first_edge) override {
    device_id_batch batch = lane_->batch(found_.lines, text_.size(), form_);
    batch.is_signed = found_.signs == has_negative;
    batch.first_edge = first_edge;
    consume_(batch, text_);
    lane_->mark_back_end();
  }

 private:
  std::optional<edge_totals> keep(const chunk_findings& found) {
    found_ = found;
    if (found_.declined != 0 || found_.signs == has_both) return std::nullopt;
    return edge_totals{found_.lines, {found_.largest[0], found_.largest[1]}, found_.has_zero != 0};
  }

  std::shared_ptr<lane_pool> pool_;
  std::unique_ptr<device_lane> lane_;
  line_form form_;
  device_consumer consume_;
  device_needs needs_;
  bool is_squeezed_;
  std::string_view text_;
  chunk_findings found_{};
};

}  // namespace

std::shared_ptr<lane_pool> lanes_on(const gpu& device) {
  return std::make_shared<lane_pool>(device);
}

offload_source offload_to_device(std::shared_ptr<lane_pool> lanes, device_consumer consume,
                                 device_needs needs) {
  const auto make = [=, pool = std::move(lanes),
                     consume = std::move(consume)](const line_form& form) {
    return std::make_unique<device_lines>(pool, form, consume, needs);
  };
  return {.make = make,
          .chunk_bytes = chunk_bytes,
          // These fill the link twice over, and pinning more buffers takes time.
          .most_threads = 32,
          .fetches = !needs.lines};
}

}  // namespace skerry::detail
