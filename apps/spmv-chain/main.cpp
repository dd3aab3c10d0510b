// spmv-chain: y = Mk(...(M2(M1 x))), from files or a generator.
#include "common/main.hpp"
#include "common/console.hpp"
#include "spmv-chain/compare.hpp"
#include "spmv-chain/options.hpp"
#include "spmv-chain/problem.hpp"
#include "spmv-chain/product.hpp"
#include "spmv-chain/summary.hpp"

#include <algorithm>
#include <complex>
#include <optional>
#include <string>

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
  }

  void run() {
    started_reading_ms_ = app::elapsed_ms();
    input_files files(chosen_);
    const bool single = chosen_.width == precision::f32;
    if (files.any_is_complex()) {
      single ? run_in<std::complex<float>>(files) : run_in<std::complex<double>>(files);
    } else {
      single ? run_in<float>(files) : run_in<double>(files);
    }
  }

 private:
  template <scalar T>
  void run_in(input_files& files) {
    const cpu host = chosen_.common.host();
    const problem<T> given = load_problem<T>(chosen_, std::move(files));
    const double read_ms = app::elapsed_ms() - started_reading_ms_;
    const any_backend on =
        backend_ ? *backend_ : app::choose_backend(chosen_.common, gpu_would_pay(chosen_, given));
    const product<T> result = multiply(on, chosen_, given);

    app::report report(chosen_.common, on);
    report_stages(report, given.names, result.measured.stages);
    report_result(report, result.y);
    std::optional<std::string> difference;
    if (chosen_.common.verify) {
      difference = find_differences(host, given, result_list<T>(&result.y, 1)).front();
      report.verified("a long-double product", difference);
    }
    report_times(report, chosen_, read_ms, result.measured);
    if (chosen_.explain) add_table(explain_stages(report, result.measured.stages));
    std::vector<trial> trials;
    if (chosen_.compare) {
      trials = run_trials(on, chosen_, given);
      add_table(report_trials(report, trials));
    }
    const bool agree = std::ranges::all_of(trials, &trial::agrees);
    if (output_ && !difference && agree) detail::write_dense(host, *output_, result.y.borrow());
    print(report);
    if (!agree) throw app::verification_error("a compared engine differs from long double");
    // Last, so that a run that fails in any way, `--verify` included, replaces nothing.
    if (output_) output_->commit();
  }

  void add_table(const std::string& table) { tables_ += (tables_.empty() ? "" : "\n") + table; }

  // The tables were asked for, so `--quiet` keeps them.
  void print(const app::report& report) const {
    const bool aside = output_ && output_->is_standard_output();
    if (!tables_.empty() && !chosen_.common.json) {
      (aside ? app::print_aside : app::print_result)(tables_ + (chosen_.common.quiet ? "" : "\n"));
    }
    report.print(aside);
  }

  const options& chosen_;
  std::optional<any_backend> backend_;
  std::optional<detail::output_file> output_;
  double started_reading_ms_ = 0;
  std::string tables_;
};

}  // namespace
}  // namespace skerry::spmv_chain

int main(int argc, char** argv) {
  using namespace skerry;
  return app::run_main("spmv-chain", [&] {
    if (const auto chosen = spmv_chain::parse_options(argc, argv)) spmv_chain::job(*chosen).run();
  });
}
