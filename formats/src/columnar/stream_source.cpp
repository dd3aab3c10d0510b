#include "columnar/stream_source.hpp"

#include <deque>
#include <system_error>

namespace skerry::detail {
namespace {

class stream_source final : public batch_source {
 public:
  stream_source(const arrow_table& table, bool held) {
    table(stream_.get());
    const auto exported = make_exported<ArrowSchema>();
    check(stream_->get_schema(stream_.get(), exported.get()));
    if (std::string_view(exported->format) != "+s")
      throw arrow_failure("it is a single column, and not a table");
    schema = exported;
    part_rows = {uncounted};
    while (held && kept_.emplace_back(next()).array) {
    }
  }

  batch_reader read(std::size_t /*part*/, std::span<const int> /*columns*/,
                    bool /*threads*/) override {
    if (!std::exchange(has_head_, true)) {
      return [this, i = std::size_t{0}]() mutable {
        return i++ < kept_.size() ? kept_[i - 1] : kept_.emplace_back(next());
      };
    }
    return [this] {
      if (kept_.empty()) return next();
      arrow_batch first = std::move(kept_.front());
      kept_.pop_front();
      return first;
    };
  }

 private:
  void check(int status) const {
    if (status == 0) return;
    const char* const cause = stream_->get_last_error(stream_.get());
    const std::string_view text = cause != nullptr ? cause : "";
    throw arrow_failure(text.empty() ? std::generic_category().message(status)
                                     : std::string(text.substr(0, text.find('\n'))));
  }

  [[nodiscard]] arrow_batch next() const {
    const auto array = make_exported<ArrowArray>();
    check(stream_->get_next(stream_.get(), array.get()));
    return {schema, array->release != nullptr ? array : nullptr};
  }

  std::shared_ptr<ArrowArrayStream> stream_ = make_exported<ArrowArrayStream>();
  bool has_head_ = false;
  std::deque<arrow_batch> kept_;
};

}  // namespace

std::unique_ptr<batch_source> open_stream(const arrow_table& table, bool held) {
  return std::make_unique<stream_source>(table, held);
}

}  // namespace skerry::detail
