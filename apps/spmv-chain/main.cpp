// spmv-chain: y = Mk(...(M2(M1 x))), from files or a generator.
#include "common/main.hpp"
#include "spmv-chain/options.hpp"
#include "spmv-chain/problem.hpp"
#include "spmv-chain/product.hpp"
#include "spmv-chain/summary.hpp"

#include <algorithm>
#include <complex>
#include <optional>

namespace skerry::spmv_chain {
namespace {

class job {
 public:
  // Whatever can fail at once does so here, before anything long is read.
  explicit job(const options& chosen) : chosen_(chosen) {
    if (chosen.common.backend != app::backend_choice::automatic) {
      backend_ = app::choose_backend(chosen.common, /*gpu_would_pay=*/false);
    }
    if (chosen.output) output_.emplace(*chosen.output);
    started_reading_ms_ = app::elapsed_ms();
    files_ = open_files(chosen);
  }

  void run() {
    const bool single = chosen_.width == precision::f32;
    if (std::ranges::any_of(files_, &detail::matrix_file::is_complex)) {
      single ? run_in<std::complex<float>>() : run_in<std::complex<double>>();
    } else {
      single ? run_in<float>() : run_in<double>();
    }
  }

 private:
  template <scalar T>
  void run_in() {
    const cpu host = chosen_.common.host();
    const problem<T> given = load_problem<T>(chosen_, std::move(files_));
    const double read_ms = app::elapsed_ms() - started_reading_ms_;
    const any_backend on =
        backend_ ? *backend_ : app::choose_backend(chosen_.common, gpu_would_pay(chosen_, given));
    const product<T> result = multiply(on, chosen_, given);

    app::report report(chosen_.common, on);
    report_stages(report, given.names, result.measured.stages);
    report_result(report, result.y);
    std::optional<std::string> difference;
    if (chosen_.common.verify) {
      difference = find_difference(host, given, result.y);
      report.verified("a long-double product", difference);
    }
    report_times(report, chosen_, read_ms, result.measured);
    if (output_ && !difference) detail::write_dense(host, *output_, result.y.borrow());
    report.print(output_ && output_->is_standard_output());
    // Last, so that a run that fails in any way, `--verify` included, replaces nothing.
    if (output_) output_->commit();
  }

  const options& chosen_;
  std::optional<any_backend> backend_;
  std::optional<detail::output_file> output_;
  std::vector<detail::matrix_file> files_;
  double started_reading_ms_ = 0;
};

}  // namespace
}  // namespace skerry::spmv_chain

int main(int argc, char** argv) {
  using namespace skerry;
  return app::run_main("spmv-chain", [&] {
    if (const auto chosen = spmv_chain::parse_options(argc, argv)) spmv_chain::job(*chosen).run();
  });
}
