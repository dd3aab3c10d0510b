// histogram: counts a file's bytes, its letters, or the numbers in a column.
//
// Values stream through in batches, and are kept only for what must read them again: `--compare`,
// and a range that is taken from the data.
#include "histogram/compare.hpp"
#include "histogram/display.hpp"
#include "histogram/options.hpp"
#include "histogram/tally.hpp"

#include "common/console.hpp"
#include "common/main.hpp"

#include <skerry/formats/detail/output_file.hpp>
#include <skerry/formats/detail/stored_bytes.hpp>

#include <filesystem>
#include <future>

namespace skerry::histogram_app {
namespace {

template <sample T>
struct batch {
  std::vector<T> values;
  std::vector<double> weights;

  template <class Value>
  void append(std::span<const Value> more, std::span<const double> more_weights) {
    values.insert(values.end(), more.begin(), more.end());
    weights.insert(weights.end(), more_weights.begin(), more_weights.end());
  }
};

// Reading numbers costs far more than counting them, so only bytes can repay a GPU.
bool gpu_would_pay(const options& chosen) {
  if (chosen.compare) return true;
  std::error_code unknown;
  const auto bytes = static_cast<double>(std::filesystem::file_size(chosen.file, unknown));
  if (unknown || chosen.counted == subject::numbers) return false;
  // Seconds for a byte: on one core, or in atomic additions that more threads do not speed up.
  using enum histogram_strategy;
  const bool shared = chosen.strategy == block || chosen.strategy == interleaved;
  const double on_one_core = chosen.strategy == automatic ? 0.3e-9 : 2e-9;
  const double on_cpu = shared ? 5e-9 : on_one_core / chosen.common.host().threads();
  return app::gpu_pays(bytes * on_cpu, shared ? bytes * 1e-9 : 0, bytes);
}

class job {
 public:
  // Fails early, before any reading, on an output or a back end that cannot be had.
  explicit job(options chosen)
      : chosen_(std::move(chosen)),
        backend_(app::choose_backend(chosen_.common, gpu_would_pay(chosen_))),
        report_(chosen_.common, backend_) {
    if (chosen_.plot) plot_.emplace(*chosen_.plot);
  }

  void run() {
    std::visit([&](const auto& on) { count(on); }, backend_);
    report_result(report_, chosen_, found_);
    if (chosen_.common.verify) report_.verified("a plain loop", difference_);
    const bool plot_on_standard_output = plot_ && plot_->is_standard_output();
    if (plot_) {
      app::clear_progress();
      plot_->write(detail::as_svg(as_chart(chosen_, column_name_, found_)));
      if (!plot_on_standard_output) report_.line("plot", plot_->path());
    }
    if (!chosen_.common.json) {
      plot_on_standard_output ? app::print_aside(tables()) : app::print_result(tables());
    }
    report_.print(plot_on_standard_output);
    if (!trials_agree_) throw app::verification_error("the compared methods do not all agree");
    // The plot is put in place last, so that a run that fails in any way replaces nothing.
    if (plot_) plot_->commit();
  }

 private:
  template <backend B>
  void count(const B& on) {
    if (chosen_.counted != subject::numbers) return count_bytes(on);
    // Any other type is compared with the edges as a double, here as in NumPy.
    detail::column_file file(chosen_.file, chosen_.reading);
    file.holds_floats() ? count_numbers<float>(on, file) : count_numbers<double>(on, file);
  }

  template <backend B>
  void count_bytes(const B& on) {
    tally<std::uint8_t, B> counter(on, chosen_, chosen_.edges);
    batch<std::uint8_t> kept;
    detail::stream_stored_bytes(chosen_.file, chosen_.reading, [&](auto bytes) {
      counter.add(bytes, {});
      if (chosen_.compare) kept.append(bytes, {});
    });
    finish(counter, kept);
  }

  template <sample T, backend B>
  void count_numbers(const B& on, detail::column_file& file) {
    std::vector<double> edges = chosen_.range ? edges_of_range<T>(*chosen_.range) : chosen_.edges;
    if (!edges.empty() && !chosen_.compare) {
      tally<T, B> counter(on, chosen_, std::move(edges));
      stream_numbers(file, counter);
      return finish(counter, {});
    }
    batch<T> kept;
    column_name_ = file.stream([&](auto values, auto weights) { kept.append(values, weights); });
    tally<T, B> counter(on, chosen_, edges.empty() ? edges_of_data(kept.values) : std::move(edges));
    counter.add(kept.values, kept.weights);
    finish(counter, kept);
  }

  // One batch is counted while the next is read.
  template <sample T, backend B>
  void stream_numbers(detail::column_file& file, tally<T, B>& counter) {
    constexpr std::size_t batch_values = std::size_t{1} << 20;
    batch<T> filling;
    batch<T> full;
    std::future<void> counting;
    column_name_ = file.stream([&](auto values, auto weights) {
      filling.append(values, weights);
      if (filling.values.size() < batch_values) return;
      if (counting.valid()) counting.get();
      std::swap(filling, full);
      filling.values.clear();
      filling.weights.clear();
      counting = std::async([&] { counter.add(full.values, full.weights); });
    });
    if (counting.valid()) counting.get();
    counter.add(filling.values, filling.weights);
  }

  template <sample T>
  [[nodiscard]] std::vector<double> edges_of_range(std::array<double, 2> range) const {
    try {
      return even_edges<T>(chosen_.bins, range[0], range[1]);
    } catch (const input_error& failure) {
      throw app::usage_error(failure.what());
    }
  }

  template <sample T>
  [[nodiscard]] std::vector<double> edges_of_data(const std::vector<T>& values) const {
    try {
      return even_edges(chosen_.common.host(), values, chosen_.bins);
    } catch (const input_error& failure) {
      throw input_error(chosen_.file_name(), 0,
                        failure.cause() + "; see --bins, --range and --edges");
    }
  }

  template <sample T, backend B>
  void finish(const tally<T, B>& counter, const batch<T>& kept) {
    found_ = counter.found();
    if (const auto& plain = counter.plain()) difference_ = plain->difference_from(found_);
    if (!chosen_.compare) return;
    const auto trials = run_trials<T>(chosen_.common.host(), backend_, kept.values, found_);
    trial_table_ = report_trials(report_, trials, kept.values.size() * sizeof(T));
    trials_agree_ = std::ranges::all_of(trials, &trial::agrees);
  }

  // These are results, so they are printed under `--quiet` too. A plot takes the place of the bars.
  [[nodiscard]] std::string tables() const {
    std::string text;
    for (const std::string& table :
         {plot_ ? "" : bars_text(chosen_.counted, found_), trial_table_}) {
      if (!table.empty()) text += table + '\n';
    }
    if (chosen_.common.quiet && !text.empty()) text.pop_back();
    return text;
  }

  options chosen_;
  any_backend backend_;
  app::report report_;
  std::optional<detail::output_file> plot_;
  std::string column_name_;
  result found_;
  std::optional<std::string> difference_;
  std::string trial_table_;
  bool trials_agree_ = true;
};

}  // namespace
}  // namespace skerry::histogram_app

int main(int argc, char** argv) {
  return skerry::app::run_main("histogram", [&] {
    if (auto chosen = skerry::histogram_app::parse_options(argc, argv)) {
      skerry::histogram_app::job(std::move(*chosen)).run();
    }
  });
}
