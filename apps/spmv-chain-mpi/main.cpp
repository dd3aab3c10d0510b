// spmv-chain-mpi: y = Mk(...(M2(M1 x))), on many ranks.
#include "common/main.hpp"
#include "common/mpi/ranks.hpp"
#include "common/text.hpp"
#include "spmv-chain-mpi/product.hpp"
#include "spmv-chain-mpi/share.hpp"
#include "spmv-chain/summary.hpp"

#include <numeric>

namespace skerry::spmv_chain {
namespace {

void report_exchanges(app::report& report, std::span<const std::int64_t> exchanged) {
  for (std::size_t k = 0; k < exchanged.size(); ++k)
    report["stages"][k]["exchanged"] = exchanged[k];
  const std::int64_t entries = std::reduce(exchanged.begin(), exchanged.end());
  report.line("exchanged", app::counted(entries, "entry", "entries") + " for each column of X");
}

class job {
 public:
  // Whatever can fail at once does so here, before anything long is read.
  job(const distributed::communicator& ranks, const options& chosen)
      : chosen_(chosen), all_{ranks, chosen.common.host()} {
    if (chosen.common.backend != app::backend_choice::automatic) {
      backend_ = app::choose_backend(ranks, chosen.common, /*gpu_would_pay=*/false);
    }
    if (chosen.common.verify) app::check_verifiable(ranks, chosen.inputs());
    if (chosen.output && ranks.rank() == 0) output_.emplace(*chosen.output);
  }

  void run() {
    started_reading_ms_ = app::elapsed_ms();
    shared_files files(chosen_, all_.ranks);
    in_precision(chosen_, files.any_is_complex(), [&]<scalar T>() { run_in<T>(files); });
  }

 private:
  template <scalar T>
  void run_in(shared_files& files) {
    problem<T> share = load_share<T>(chosen_, all_, std::move(files));
    const bool gpu_pays = detail::largest(all_.ranks, gpu_would_pay(chosen_, share) ? 1 : 0) > 0;
    const double read_ms = app::elapsed_ms() - started_reading_ms_;
    const std::vector<std::string> names = share.names;
    const any_backend on =
        backend_ ? *backend_ : app::choose_backend(all_.ranks, chosen_.common, gpu_pays);
    const shared_product<T> result = std::visit(
        [&](const auto& picked) {
          return multiply_shares(picked, chosen_, all_, std::move(share));
        },
        on);
    const app::rank_costs costs(all_.ranks);
    if (all_.ranks.rank() > 0) return;

    app::report report(chosen_.common, on);
    const bool is_right = report_product(report, chosen_, names, read_ms, result, [&] {
      // To verify, rank 0 reads the whole problem again by itself.
      options again = chosen_;
      again.warns = false;
      const problem<T> whole = load_problem<T>(again, input_files(again));
      return find_differences<T>(all_.host, whole, {&result.y, 1}).front();
    });
    report_exchanges(report, result.exchanged);
    costs.add_to(report);
    const std::string table = chosen_.explain ? explain_stages(report, result.stages) : "";
    if (output_ && is_right) detail::write_dense(all_.host, *output_, result.y.borrow());
    print(chosen_, report, table, output_ && output_->is_standard_output());
    if (output_) output_->commit();
  }

  const options& chosen_;
  detail::team all_;
  std::optional<any_backend> backend_;
  // On rank 0.
  std::optional<detail::output_file> output_;
  double started_reading_ms_ = 0;
};

}  // namespace
}  // namespace skerry::spmv_chain

int main(int argc, char** argv) {
  using namespace skerry;
  return app::run_on_ranks(
      "spmv-chain-mpi", argc, argv, [&](const distributed::communicator& ranks) {
        auto chosen = spmv_chain::parse_options(argc, argv, app::processes::many);
        if (!chosen) return;
        app::choose_threads(ranks, chosen->common);
        spmv_chain::job(ranks, *chosen).run();
      });
}
