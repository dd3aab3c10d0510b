#include "distributed/ordered_text.hpp"

#include "backend/cpu_loops.hpp"

namespace skerry::detail {
namespace {

class piece_maker {
 public:
  piece_maker(const cpu& host, std::int64_t count, const range_formatter& format)
      : host_(host), count_(count), format_(format), blocks_(std::size_t{4} * host.threads()) {}

  [[nodiscard]] bool has_more() const { return done_ < count_; }
  [[nodiscard]] std::string_view piece() const { return piece_; }

  void make_next() {
    constexpr std::size_t piece_bytes = std::size_t{64} << 20;
    constexpr std::int64_t items_per_block = 4096;
    piece_.clear();
    // Room that is never written costs no memory, where growing would.
    if (has_more()) piece_.reserve(2 * piece_bytes);
    while (has_more() && piece_.size() < piece_bytes) {
      const std::int64_t items = std::min(count_ - done_, items_per_block * std::ssize(blocks_));
      for_each_range(host_, items, items_per_block, [&](std::int64_t first, std::int64_t last) {
        format_(done_ + first, done_ + last, blocks_[first / items_per_block]);
      });
      for (text_block& block : blocks_) {
        piece_ += block.text();
        block.clear();
      }
      done_ += items;
    }
  }

 private:
  cpu host_;
  std::int64_t count_;
  const range_formatter& format_;
  std::vector<text_block> blocks_;
  std::int64_t done_ = 0;
  std::string piece_;
};

}  // namespace

void gather_text(const team& all, std::int64_t count, const range_formatter& format,
                 const std::function<void(std::string_view)>& take) {
  piece_maker own(all.host, count, format);
  own.make_next();
  for (int sender = 0; sender < all.ranks.size();) {
    const bool sends = sender == all.ranks.rank();
    const auto piece = gather<char>(all, sends ? own.piece() : "");
    if (largest(all.ranks, sends && own.has_more() ? 1 : 0) == 0) ++sender;
    // Rank 0 writes one piece while the sender makes the next.
    if (!piece.empty()) take({piece.data(), piece.size()});
    if (sends) own.make_next();
  }
}

}  // namespace skerry::detail
