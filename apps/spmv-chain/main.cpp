// spmv-chain: y = Mk(...(M2(M1 x))), from files or a generator.
#include "common/main.hpp"
#include "common/console.hpp"
#include "spmv-chain/compare.hpp"
#include "spmv-chain/options.hpp"
#include "spmv-chain/problem.hpp"
#include "spmv-chain/product.hpp"
#include "spmv-chain/summary.hpp"

#include <algorithm>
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
    in_precision(chosen_, files.any_is_complex(), [&]<scalar T>() { run_in<T>(files); });
  }

 private:
  template <scalar T>
  void run_in(input_files& files) {
    const cpu host = chosen_.common.host();
    const problem<T> given = load_problem<T>(chosen_, std::move(files));
    const double read_ms = app::elapsed_ms() - started_reading_ms_;
    any_backend on =
        backend_ ? *backend_ : app::choose_backend(chosen_.common, gpu_would_pay(chosen_, given));
    const product<T> result = [&] {
      try {
        return multiply(on, chosen_, given);
      } catch (const out_of_memory& failure) {
        if (backend_ || std::holds_alternative<cpu>(on)) throw;
        app::print_warning(std::string(failure.what()) + "; starting again on the CPU");
        return multiply(on = host, chosen_, given);
      }
    }();

    app::report report(chosen_.common, on);
    const bool is_right = report_product(report, chosen_, given.names, read_ms, result, [&] {
      return find_differences<T>(host, given, {&result.y, 1}).front();
    });
    std::string tables = chosen_.explain ? explain_stages(report, result.stages) : "";
    std::vector<trial> trials;
    if (chosen_.compare) {
      trials = run_trials(on, chosen_, given);
      tables += (tables.empty() ? "" : "\n") + report_trials(report, trials);
    }
    const bool agree = std::ranges::all_of(trials, &trial::agrees);
    if (output_ && is_right && agree) detail::write_dense(host, *output_, result.y.borrow());
    print(chosen_, report, tables, output_ && output_->is_standard_output());
    if (!agree) throw app::verification_error("a compared engine differs from long double");
    // The output is put in place last, so that a run that fails in any way replaces nothing.
    if (output_) output_->commit();
  }

  const options& chosen_;
  std::optional<any_backend> backend_;
  std::optional<detail::output_file> output_;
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
