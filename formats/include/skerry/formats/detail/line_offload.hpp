// Lets something faster than a format's parser take the chunks whose lines are all plain. It holds
// no rule and no message: it declines any other chunk whole, and the format's parser reads that.
#pragma once

#include <skerry/detail/id_batch.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>

namespace skerry::detail {

// Enough of a text to tell it from most others: its size, and its first eight bytes.
struct text_start {
  std::size_t size = 0;
  std::uint64_t word = 0;
};

// What a plain line looks like if its ids may be text.
struct text_form {
  // Whether digits are text too.
  bool numbers_are_text = false;
  // Whether a short word is an ordinary id, and no sign of a second header.
  bool takes_words = false;
  // Ids that the rules must see.
  std::array<text_start, 2> watched{};
};

// What a plain line of one file looks like: two ids, and what else it holds.
struct line_form {
  enum class rest : std::uint8_t {
    columns,  // An edge list's: any number of them, with no quote.
    nothing,  // The others are Matrix Market's, between blanks.
    whole_number,
    number,
    two_numbers,
  };

  rest beside_ids = rest::columns;
  char separator = ' ';
  // Where an edge list's ids are, counted from 0.
  std::array<std::size_t, 2> columns{0, 1};
  // The column of the weight, if it is wanted. Matrix Market's is the value.
  std::optional<std::size_t> weight{};
  // Unless it is 0, a line with more fields is not plain: a separator may have split an id or a
  // weight.
  std::size_t most_fields = 0;
  // If so, a weight such as `1.234` is not plain, as its point may group thousands.
  bool doubts_points = false;
  // If it is unset, ids are bare digits. Otherwise the line has no signs or bounds, and is not
  // measured.
  std::optional<text_form> texts{};
  // Whether an id may be negative. If so, the line has no bounds and is not measured.
  bool signs = false;
  bool bipartite = false;
  // Whether the totals must have `largest` and `has_zero`.
  bool measured = false;
  // The bounds of the first and of the second ids.
  std::uint64_t lowest = 0;
  std::array<std::uint64_t, 2> highest{std::numeric_limits<std::uint64_t>::max(),
                                       std::numeric_limits<std::uint64_t>::max()};
};

// What the lines of an edge list, or some of them, turned out to hold.
struct edge_totals {
  std::int64_t edges = 0;
  // Of the first and of the second ids. An id that is not a natural number counts as the largest.
  std::array<std::uint64_t, 2> largest{};
  bool has_zero = false;

  void add(const edge_totals& more) {
    edges += more.edges;
    for (const int end : {0, 1}) largest[end] = std::max(largest[end], more.largest[end]);
    has_zero = has_zero || more.has_zero;
  }
};

// Fills a buffer with a chunk's text, from so many bytes into it.
using text_reader = std::function<void(std::size_t, std::span<char>)>;

// One reading thread's.
class line_offload {
 public:
  virtual ~line_offload() = default;

  // Where the thread should keep its chunk.
  virtual std::pmr::memory_resource* memory() { return std::pmr::get_default_resource(); }
  // Parses a chunk, with an edge on each line, or declines it.
  virtual std::optional<edge_totals> parse(std::string_view text) = 0;
  // The same for a chunk that is still in its file. If it declines, it is offered the text.
  virtual std::optional<edge_totals> fetch(std::size_t /*bytes*/, const text_reader& /*read*/) {
    return std::nullopt;
  }
  // Passes on the edges of the last chunk. It is called only once that is known to start outside
  // quotes. `first_edge` is the position of the first.
  virtual void deliver(std::int64_t first_edge) = 0;
};

struct offload_source {
  // Unset for none. Several files may use it at once.
  std::function<std::unique_ptr<line_offload>(const line_form&)> make;
  // How much text one should take at a time, and on how many threads at most. 0 leaves it open.
  std::size_t chunk_bytes = 0;
  int most_threads = 0;
  // Whether `fetch` is worth a call.
  bool fetches = false;
};

// Called from several threads at once, with batches in any order. What it throws ends the read
// and reaches the reader's caller.
using batch_consumer = std::function<void(const id_batch&)>;

// Parses on the reading threads themselves.
offload_source offload_to_host(batch_consumer consume);

#if SKERRY_HAS_CUDA
// It is given a batch, which stays valid for the work that it queues on the device's stream, and
// the lines that the batch was made from, if it has text ids or they were asked for.
using device_consumer = std::function<void(const device_id_batch&, std::string_view)>;

// The reading threads' buffers. They take milliseconds to pin, so they pass from file to file.
class lane_pool;
std::shared_ptr<lane_pool> lanes_on(const gpu& device);

// What a consumer needs beside the edges.
struct device_needs {
  // The order of a chunk's edges takes a second kernel.
  bool order = false;
  // The lines take a copy of the text on the host.
  bool lines = false;
  bool negated_weights = false;
};

// Parses on a device.
offload_source offload_to_device(std::shared_ptr<lane_pool> lanes, device_consumer consume,
                                 device_needs needs = {});
#endif

}  // namespace skerry::detail
