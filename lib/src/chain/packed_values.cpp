#include "chain/packed_values.hpp"

#include "backend/portable.hpp"

namespace skerry::detail {
namespace {

template <class Real>
constexpr Real with_plain_zero(Real value) {
  return is_padding(value) ? Real{0} : value;
}
template <class Real>
constexpr complex_pair<Real> with_plain_zero(complex_pair<Real> value) {
  return {with_plain_zero(value.real), value.imaginary};
}

}  // namespace

template <class Number, backend B>
void gather_values(const B& on, const array<source_t, B>& sources, const Number* from, Number* to) {
  const source_t* entries = sources.data();
  const auto padding = real_number<Number>(-0.0F);
  for_each_light(on, std::ssize(sources), [=] SKERRY_PORTABLE(std::int64_t i) {
    to[i] = entries[i] == no_source ? padding : with_plain_zero(from[entries[i]]);
  });
}

#define SKERRY_INSTANTIATE(T)                                                            \
  template void gather_values(const this_backend&, const array<source_t, this_backend>&, \
                              const number<T>*, number<T>*);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
