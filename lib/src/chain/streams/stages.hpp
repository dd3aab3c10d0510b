// The three layouts that are entry streams. They differ in how an entry finds its item of x.
#pragma once

#include "chain/stage.hpp"
#include "chain/streams/coded_values.hpp"
#include "chain/streams/stream_pattern.hpp"
#ifdef __CUDACC__
#include "chain/streams/multiply_gpu.cuh"
#else
#include "chain/streams/multiply_cpu.hpp"
#endif

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

template <class Number>
void copy_by_rank(const this_backend& on, const local_array<index_t>& ranked_columns,
                  const Number* x, Number* ranked_x) {
  const index_t* columns = ranked_columns.data();
  for_each(on, std::ssize(ranked_columns),
           [=] SKERRY_PORTABLE(std::int64_t i) { ranked_x[i] = x[columns[i]]; });
}

// `power-law` first copies x in order of use, so that its hot part is small. With no ranking it is
// `entry-stream`, which reads x where it is.
template <scalar T>
class whole_stream_stage final : public stage<T> {
 public:
  whole_stream_stage(const this_backend& on, sparse_rows<T> matrix, whole_stream stream,
                     column_ranking ranking, const std::optional<item_kinds>& dictionary)
      : on_(on),
        ranking_(std::move(ranking)),
        steps_(stream.steps),
        steps_per_share_(stream.steps_per_share),
        codes_(std::move(stream.codes)),
        values_(on, std::move(stream.sources), matrix.values, matrix.entries, dictionary),
        ranked_x_(on, ranking_.columns.size()),
        split_(on, std::move(stream.first_rows)) {}

  void apply(const number<T>* x, const output<number<T>>& y) override {
    copy_by_rank(on_, ranking_.columns, x, ranked_x_.data());
    multiply_stream<number<T>>(on_, {codes_.data(), values_.borrow()},
                               {steps_, steps_per_share_, ranked_x_.empty() ? x : ranked_x_.data(),
                                static_cast<std::uint32_t>(ranking_.hot_columns + 1)},
                               split_.borrow(), y);
    split_.join(on_, y);
  }
  bool refresh() override { return values_.refresh(on_); }
  [[nodiscard]] std::string layout() const override {
    return std::string(ranked_x_.empty() ? "entry-stream" : "power-law") + values_.suffix();
  }

 private:
  this_backend on_;
  column_ranking ranking_;
  std::int64_t steps_;
  int steps_per_share_;
  local_array<wide_code> codes_;
  coded_values<number<T>> values_;
  local_array<number<T>> ranked_x_;
  split_rows<number<T>> split_;
};

template <scalar T>
class local_columns_stage final : public stage<T> {
 public:
  local_columns_stage(const this_backend& on, sparse_rows<T> matrix, local_stream stream,
                      local_array<index_t> order, const std::optional<item_kinds>& dictionary)
      : on_(on),
        is_grouped_(!order.empty()),
        blocks_(std::move(stream.blocks)),
        codes_(std::move(stream.codes)),
        values_(on, std::move(stream.sources), matrix.values, matrix.entries, dictionary),
        split_(on, std::move(stream.first_rows), std::move(order)) {}

  void apply(const number<T>* x, const output<number<T>>& y) override {
    multiply_stream<number<T>>(on_, {codes_.data(), values_.borrow()}, blocks_.borrow(), x,
                               split_.borrow(), y);
    split_.join(on_, y);
  }
  bool refresh() override { return values_.refresh(on_); }
  [[nodiscard]] std::string layout() const override {
    return std::string(is_grouped_ ? "local-columns-grouped" : "local-columns") + values_.suffix();
  }

 private:
  this_backend on_;
  bool is_grouped_;
  block_pattern blocks_;
  local_array<local_code> codes_;
  coded_values<number<T>> values_;
  split_rows<number<T>> split_;
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
