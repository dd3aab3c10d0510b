// A chain of products by cuSPARSE, in each format that can be its fastest.
#pragma once

#include <skerry/matrix.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace skerry::baselines {

enum class cusparse_format : std::uint8_t { csr_alg1, csr_alg2, sliced_ell };

// How long some work on the device takes, in any unit.
using timer = std::function<double(const std::function<void()>& work)>;

struct cusparse_trial {
  // One for each stage.
  std::vector<cusparse_format> formats;
  double time = 0;

  // Such as `csr-alg1, sliced-ell`, or one name where the stages agree.
  [[nodiscard]] std::string name() const;
};

struct cusparse_winners {
  cusparse_trial csr;
  cusparse_trial any_format;
};

template <scalar T>
class cusparse_chain {
 public:
  // Borrows the matrices, whose rows must not repeat a column, and E, which may be empty. Each
  // matrix is preprocessed for both CSR algorithms, and copied into sliced ELL unless most of that
  // would be padding. Throws `backend_unavailable` where cuSPARSE is missing.
  cusparse_chain(const gpu& device, const std::vector<csr_view<T, gpu>>& matrices,
                 view<const T, gpu> diagonal = {});
  ~cusparse_chain();

  // Times the chain in each format throughout, and with each stage in its own fastest.
  cusparse_winners race(const timer& time, const array<T, gpu>& x, array<T, gpu>& y);

  // y = Mk...M1 x + E x, in the formats of a trial. Whole arrays are aligned as cuSPARSE needs.
  void apply(const cusparse_trial& trial, const array<T, gpu>& x, array<T, gpu>& y);

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace skerry::baselines
