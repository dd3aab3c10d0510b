// A chain of any scalar type and back end, which keeps its matrices alive.
#include "bindings.hpp"

#include <skerry/chain.hpp>
#include <skerry/detail/checksum.hpp>

#include <nanobind/stl/complex.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <functional>
#include <mutex>

namespace skerry::python {
namespace {

// Rows, columns, offsets, column indices and values.
using csr_arrays = std::tuple<index_t, index_t, input_array, input_array, input_array>;
// Which matrix, and whether it is transposed.
using stage_list = std::vector<std::pair<std::size_t, bool>>;
using stage_report =
    std::tuple<index_t, index_t, std::int64_t, std::string, std::int64_t, std::string>;

// What a product is given.
struct operands {
  const input_array& x;
  const output_array& y;
  std::complex<double> alpha;
  std::complex<double> beta;
  const std::optional<input_array>& diagonal;
  // The caller's, if the arrays are on a device.
  std::optional<std::uintptr_t> stream;
};

// Threads take turns, as a product and the ordering of its streams belong together.
class any_chain {
 public:
  any_chain() = default;
  any_chain(const any_chain&) = delete;
  any_chain& operator=(const any_chain&) = delete;
  virtual ~any_chain() = default;

  virtual void apply(const operands& given) = 0;
  virtual void update_values() = 0;
  [[nodiscard]] virtual std::vector<stage_report> stages() = 0;

  // These borrow this chain's matrices. The other chain is of the same type and back end.
  using made = std::unique_ptr<any_chain>;
  [[nodiscard]] virtual made transposed(bool conjugates) const = 0;
  [[nodiscard]] virtual made promoted(bool is_complex, bool is_double) const = 0;
  [[nodiscard]] virtual made scaled(std::complex<double> scale) const = 0;
  [[nodiscard]] virtual made power(std::int64_t times) const = 0;
  [[nodiscard]] virtual made times(const any_chain& first) const = 0;
  [[nodiscard]] virtual made plus(const any_chain& other) const = 0;
};

template <class T, backend B>
bool overlap(view<const T, B> a, view<const T, B> b) {
  return std::less()(a.data(), b.data() + b.size()) && std::less()(b.data(), a.data() + a.size());
}

template <scalar T>
T as_scalar(std::complex<double> value) {
  if constexpr (std::floating_point<T>) {
    if (value.imag() != 0) throw nb::type_error("alpha and beta must be real, as the chain is");
    return static_cast<T>(value.real());
  } else {
    return T(value);
  }
}

template <scalar T, backend B>
class typed_chain final : public any_chain {
 public:
  typed_chain(const B& on, std::vector<csr_arrays> matrices, const stage_list& order,
              chain_options options)
      : on_(on), matrices_(std::move(matrices)), chain_(on, place_stages(order), options) {}
  typed_chain(const B& on, chain<T, B> derived) : on_(on), chain_(std::move(derived)) {}

  typed_chain(const typed_chain&) = delete;
  typed_chain& operator=(const typed_chain&) = delete;
  // The matrices' library may reuse their memory at once, on a stream that does not follow this
  // one. Only Python destroys a chain, so the GIL is held.
  ~typed_chain() override {
    try {
      const gil_release unlocked;
      on_.synchronize();
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): a failed device reads no more.
    }
  }

  void apply(const operands& given) override {
    const std::scoped_lock held(mutex_);
    chain_terms<T, B> terms{.alpha = as_scalar<T>(given.alpha), .beta = as_scalar<T>(given.beta)};
    if constexpr (!std::same_as<B, cpu>) {
      if (given.stream) on_.wait_for(as_stream(*given.stream));
    }
    multiply(given, terms);
    if constexpr (!std::same_as<B, cpu>) {
      if (given.stream) on_.hold_back(as_stream(*given.stream));
    }
  }

  void update_values() override {
    const std::scoped_lock held(mutex_);
    for (auto& each : values_) each.upload(on_);
    chain_.update_values();
  }

  std::vector<stage_report> stages() override {
    const std::scoped_lock held(mutex_);
    std::vector<stage_report> reports;
    for (const stage_plan& each : chain_.stages()) {
      reports.emplace_back(each.rows, each.columns, each.nonzeros, each.layout, each.bytes,
                           each.reason);
    }
    return reports;
  }

  [[nodiscard]] made transposed(bool conjugates) const override {
    return wrap(conjugates ? adjoint(chain_) : skerry::transposed(chain_));
  }
  [[nodiscard]] made promoted(bool is_complex, bool is_double) const override {
    if (!is_complex) return promoted_to<double>();
    return is_double ? promoted_to<std::complex<double>>() : promoted_to<std::complex<float>>();
  }
  [[nodiscard]] made scaled(std::complex<double> scale) const override {
    return wrap(as_scalar<T>(scale) * chain_);
  }
  [[nodiscard]] made power(std::int64_t times) const override {
    return wrap(skerry::power(chain_, times));
  }
  [[nodiscard]] made times(const any_chain& first) const override {
    return wrap(chain_ * dynamic_cast<const typed_chain&>(first).chain_);
  }
  [[nodiscard]] made plus(const any_chain& other) const override {
    return wrap(chain_ + dynamic_cast<const typed_chain&>(other).chain_);
  }

 private:
  template <scalar U>
  [[nodiscard]] made wrap(chain<U, B> derived) const {
    return std::make_unique<typed_chain<U, B>>(on_, std::move(derived));
  }
  template <scalar U>
  [[nodiscard]] made promoted_to() const {
    if constexpr (wider_than<U, T>) return wrap(skerry::promoted<U>(chain_));
    throw nb::type_error("a chain can only be promoted to a wider type");
  }

  std::vector<chain_stage<T, B>> place_stages(const stage_list& order) {
    std::vector<chain_stage<T, B>> placed;
    for (const csr_arrays& each : matrices_) {
      const auto& [rows, columns, offsets, indices, values] = each;
      csr_view<T, B> narrow{rows,
                            columns,
                            {},
                            indices_.emplace_back(on_, indices).items(),
                            values_.emplace_back(on_, values).items()};
      if (offsets.itemsize() == sizeof(std::int32_t)) {
        narrow.offsets = indices_.emplace_back(on_, offsets).items();
        placed.emplace_back(narrow);
      } else {
        placed.emplace_back(csr_view<T, B, std::int64_t>{
            rows, columns, wide_offsets_.emplace_back(on_, offsets).items(), narrow.column_indices,
            narrow.values});
      }
    }
    std::vector<chain_stage<T, B>> stages;
    for (const auto& [matrix, is_transposed] : order) {
      stages.push_back(is_transposed ? skerry::transposed(placed.at(matrix)) : placed.at(matrix));
    }
    return stages;
  }

  void multiply(const operands& given, chain_terms<T, B> terms) {
    const resident<const T, B> x(on_, given.x);
    resident<T, B> y(on_, given.y);
    if (terms.beta != T(0)) y.upload(on_);
    resident<const T, B> diagonal;
    if (given.diagonal) diagonal = {on_, *given.diagonal};
    array<T, B> x_copy;
    array<T, B> diagonal_copy;
    terms.diagonal = apart_from(y.items(), diagonal.items(), diagonal_copy);
    const bool in_place = x.items().data() == y.items().data();
    const std::size_t width = given.x.ndim() == 2 ? given.x.shape(1) : 1;
    if (!std::in_range<int>(width)) throw input_error("x has more than 2^31 - 1 columns");
    chain_.apply_block(in_place ? x.items() : apart_from(y.items(), x.items(), x_copy), y.items(),
                       static_cast<int>(width), terms);
    y.download(on_);
  }

  // `items`, copied into `room` if they overlap `y`.
  view<const T, B> apart_from(view<const T, B> y, view<const T, B> items, array<T, B>& room) {
    if (!overlap(y, items)) return items;
    room = {on_, items.size()};
    copy(on_, items, room.borrow());
    return room;
  }

  B on_;
  std::vector<csr_arrays> matrices_;
  std::vector<resident<const index_t, B>> indices_;
  std::vector<resident<const std::int64_t, B>> wide_offsets_;
  std::vector<resident<const T, B>> values_;
  chain<T, B> chain_;
  std::mutex mutex_;
};

std::unique_ptr<any_chain> plan(const any_place& place, const std::vector<csr_arrays>& matrices,
                                const stage_list& order, chain_engine engine, chain_layout layout) {
  return with_item_type<double, float, std::complex<double>, std::complex<float>>(
      std::get<4>(matrices.at(0)), [&]<class T>(T) {
        return std::visit(
            [&]<backend B>(const B& on) -> std::unique_ptr<any_chain> {
              return std::make_unique<typed_chain<T, B>>(on, matrices, order,
                                                         chain_options{engine, layout});
            },
            place.on);
      });
}

}  // namespace

void bind_chain(nb::module_& module) {
  module.def(
      "order_checksum",
      [](const any_place& place, const input_array& indices) {
        return std::visit(
            [&]<backend B>(const B& on) {
              return detail::order_checksum(on, resident<const index_t, B>(on, indices).items());
            },
            place.on);
      },
      without_gil());
  using nb::arg;
  nb::enum_<chain_engine>(module, "Engine")
      .value("auto", chain_engine::automatic)
      .value("csr", chain_engine::csr)
      .value("cusparse", chain_engine::cusparse);
  nb::enum_<chain_layout>(module, "Layout")
      .value("auto", chain_layout::automatic)
      .value("tiles", chain_layout::tiles)
      .value("offset_lists", chain_layout::offset_lists)
      .value("power_law", chain_layout::power_law)
      .value("read_once", chain_layout::read_once)
      .value("local_columns", chain_layout::local_columns)
      .value("entry_stream", chain_layout::entry_stream)
      .value("row_dictionary", chain_layout::row_dictionary);
  // A chain that is made from others keeps them alive, as they hold the matrices.
  const nb::keep_alive<0, 1> this_one;
  const nb::keep_alive<0, 2> the_other;
  nb::class_<any_chain>(module, "Chain")
      .def_static("plan", plan, without_gil())
      .def(
          "apply",
          [](any_chain& self, const input_array& x, const output_array& y,
             std::complex<double> alpha, std::complex<double> beta,
             const std::optional<input_array>& diagonal, std::optional<std::uintptr_t> stream) {
            self.apply({x, y, alpha, beta, diagonal, stream});
          },
          arg().noconvert(), arg().noconvert(), arg(), arg(), arg().noconvert().none(),
          arg().none(), without_gil())
      .def("transposed", &any_chain::transposed, this_one, without_gil())
      .def("promoted", &any_chain::promoted, this_one, without_gil())
      .def("scaled", &any_chain::scaled, this_one, without_gil())
      .def("power", &any_chain::power, this_one, without_gil())
      .def("times", &any_chain::times, this_one, the_other, without_gil())
      .def("plus", &any_chain::plus, this_one, the_other, without_gil())
      .def("update_values", &any_chain::update_values, without_gil())
      .def("stages", &any_chain::stages, without_gil());
}

}  // namespace skerry::python
