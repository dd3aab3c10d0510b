// Plain lines on the host.
#include "offload/formed_lines.hpp"

#include <vector>

namespace skerry::detail {
namespace {

class host_lines final : public line_offload {
 public:
  host_lines(const line_form& form, batch_consumer consume)
      : form_(form), consume_(std::move(consume)) {}

  std::optional<edge_totals> parse(std::string_view text) override {
    ids_.clear();
    kinds_.clear();
    weights_.clear();
    text_ = text;
    if (form_.texts) return parse_texts(*form_.texts);
    return form_.weight ? parse_numbers<true>() : parse_numbers<false>();
  }

  void deliver(std::int64_t first_edge) override {
    consume_({.values = ids_,
              .kinds = kinds_,
              .text = text_,
              .bipartite = form_.bipartite,
              .weights = weights_,
              .first_edge = first_edge});
  }

 private:
  // Each loop is a function of its own, so that its state stays in registers.
  template <bool Weighted>
  [[gnu::flatten, gnu::noinline]] std::optional<edge_totals> parse_numbers() {
    // A copy, which the stores of ids cannot alias.
    const line_form form = form_;
    edge_totals totals;
    unsigned signs = 0;
    for (const char *at = text_.data(), *end = at + text_.size(); at != end;) {
      std::array<std::uint64_t, 2> ids{};
      double weight = 0;
      at = read_formed_line(at, form, ids.data(), Weighted ? &weight : nullptr, signs);
      if (at == nullptr) return std::nullopt;
      add_edge_to(totals, ids.data());
      ids_.push_back(ids[0]);
      ids_.push_back(ids[1]);
      if constexpr (Weighted) weights_.push_back(weight);
    }
    if (signs == has_both) return std::nullopt;
    if (signs == has_negative) {
      for (const std::uint64_t id : ids_) kinds_.push_back(kind_of_signed(id));
    }
    return totals;
  }

  [[gnu::flatten, gnu::noinline]] std::optional<edge_totals> parse_texts(const text_form& texts) {
    for (const char* at = text_.data(); at != text_.data() + text_.size();) {
      std::array<std::uint64_t, 2> ids{};
      std::array<id_kind, 2> kinds{};
      at = read_text_line(at, &text_.front(), form_, texts, ids.data(), kinds.data(),
                          form_.weight ? &weights_.emplace_back() : nullptr);
      if (at == nullptr) return std::nullopt;
      for (const int end : {0, 1}) {
        ids_.push_back(ids[end]);
        kinds_.push_back(kinds[end]);
      }
    }
    return edge_totals{.edges = std::ssize(ids_) / 2};
  }

  line_form form_;
  batch_consumer consume_;
  std::string_view text_;
  std::vector<std::uint64_t> ids_;
  std::vector<id_kind> kinds_;
  std::vector<double> weights_;
};

}  // namespace

offload_source offload_to_host(batch_consumer consume) {
  return {.make = [consume = std::move(consume)](const line_form& form) {
    return std::make_unique<host_lines>(form, consume);
  }};
}

}  // namespace skerry::detail
