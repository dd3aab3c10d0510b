#include "rle/compare.hpp"

#include "baselines/cub_rle.hpp"
#include "common/main.hpp"
#include "common/report.hpp"
#include "common/text.hpp"

#include <datasets/runs.hpp>
#include <skerry/detail/timing.hpp>
#include <skerry/rle.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace skerry::rle {
namespace {

using letter = std::uint8_t;
using letters = view<const letter, cpu>;

struct measurement {
  std::optional<double> ms;
  // With no time, why it did not run, unless that is for want of a GPU.
  std::string remark;
  bool correct = true;
};

// The definition, a letter at a time.
bool are_runs_of(letters items, runs_view<letter, cpu> found) {
  constexpr std::uint32_t longest = std::numeric_limits<std::uint32_t>::max();
  std::size_t run = 0;
  for (std::size_t first = 0; first < items.size(); ++run) {
    std::uint32_t length = 1;
    while (length < longest && first + length < items.size() &&
           items[first + length] == items[first]) {
      ++length;
    }
    if (run == found.symbols.size() || found.symbols[run] != items[first] ||
        found.lengths[run] != length) {
      return false;
    }
    first += length;
  }
  return run == found.symbols.size();
}

template <backend B>
double median_ms(const B& on, const std::function<void()>& work) {
  constexpr int timed_runs = 5;
  work();
  return detail::median(detail::time_runs(on, timed_runs, work));
}

template <backend B, class T>
bool same_items(const B& on, const array<T, B>& items, view<const T, cpu> expected) {
  if constexpr (std::same_as<B, cpu>) {
    return std::ranges::equal(items, expected);
  } else {
    return std::ranges::equal(to_host(on, items), expected);
  }
}

class comparison {
 public:
  // The CPU's runs are held to the definition, and the others to the CPU's.
  comparison(const cpu& host, letters items, bool decodes_too)
      : items_(items), decodes_too_(decodes_too), expected_(rle_encode(host, items)) {
    on_cpu = time_skerry(host, items, expected_);
    on_cpu.correct = on_cpu.correct && are_runs_of(items, expected_.borrow());
    on_cpu.remark = app::counted(host.threads(), "thread", "threads");
  }

  void add(const cpu& /*host*/) {}

#if SKERRY_HAS_CUDA
  void add(const gpu& device) {
    const auto items = to_backend(device, items_);
    runs<letter, gpu> ours{{device, count()}, {device, count()}};
    on_gpu = time_skerry(device, items.borrow(), ours);
    on_gpu.correct = on_gpu.correct && are_expected(device, ours);
    if (items.size() > baselines::cub_rle_most_items) {
      with_cub.remark = "CUB counts in an int, so it takes less than 2G";
      return;
    }
    runs<letter, gpu> theirs{{device, count()}, {device, count()}};
    array<int, gpu> their_count(device, 1);
    with_cub.ms = median_ms(
        device, baselines::prepare_cub_encode(device, items.borrow(), theirs.symbols.borrow(),
                                              theirs.lengths.borrow(), their_count.borrow()));
    with_cub.remark = fmt::format("{:.2f}x Skerry's time", *with_cub.ms / on_gpu.ms.value_or(0));
    with_cub.correct =
        std::cmp_equal(to_host(device, their_count)[0], count()) && are_expected(device, theirs);
  }
#endif

  [[nodiscard]] std::size_t count() const { return expected_.symbols.size(); }

  measurement on_gpu;
  measurement with_cub;
  measurement on_cpu;

 private:
  template <backend B>
  measurement time_skerry(const B& on, view<const letter, B> items, runs<letter, B>& room) const {
    measurement result;
    result.ms = median_ms(on, [&] {
      const std::size_t found = rle_encode(on, items, room.symbols.borrow(), room.lengths.borrow());
      result.correct = result.correct && found == count();
    });
    if (decodes_too_ && result.correct) {
      result.correct = same_items(on, rle_decode(on, room.borrow()), items_);
    }
    return result;
  }

  template <backend B>
  [[nodiscard]] bool are_expected(const B& on, const runs<letter, B>& found) const {
    return same_items(on, found.symbols, expected_.symbols.borrow()) &&
           same_items(on, found.lengths, expected_.lengths.borrow());
  }

  letters items_;
  bool decodes_too_;
  runs<letter, cpu> expected_;
};

std::string describe(const measurement& measured, std::size_t size, std::string_view no_gpu) {
  if (!measured.ms) {
    return fmt::format("not run: {}", measured.remark.empty() ? no_gpu : measured.remark);
  }
  const double gigabytes_a_second = static_cast<double>(size) / 1e6 / std::max(*measured.ms, 1e-6);
  return fmt::format("{}, {:.1f} GB/s{}{}", app::duration_text(*measured.ms), gigabytes_a_second,
                     measured.remark.empty() ? "" : ", ", measured.remark);
}

}  // namespace

void compare(const app::common_options& common, const compare_options& chosen) {
  // Timing the GPU is what was asked for, whether or not it finishes first.
  const any_backend on = app::choose_backend(common, /*gpu_would_pay=*/true);
  const auto items = datasets::repeating_letters(common.host(), chosen.size,
                                                 chosen.repeat_probability, chosen.seed);
  comparison results(common.host(), items, common.verify);
  std::visit([&](const auto& each) { results.add(each); }, on);

  app::report report(common, on);
  report["size"] = chosen.size;
  report["runs"] = results.count();
  report.line("letters",
              fmt::format("{}, repeating with probability {}", app::with_commas(std::ssize(items)),
                          chosen.repeat_probability));
  report.line("runs", app::with_commas(static_cast<std::int64_t>(results.count())));

  const char* no_gpu = common.backend == app::backend_choice::cpu
                           ? "--backend cpu"
                           : "no GPU; --backend gpu says why";
  std::optional<std::string> difference;
  const auto add = [&](const char* key, const char* label, const measurement& measured) {
    report["ms"][key] = measured.ms ? nlohmann::ordered_json(*measured.ms) : nullptr;
    report.line(label, describe(measured, chosen.size, no_gpu));
    if (!measured.correct) difference = fmt::format("the {} result is wrong", label);
  };
  add("gpu", "GPU", results.on_gpu);
  add("cub", "CUB", results.with_cub);
  add("cpu", "CPU", results.on_cpu);
  report["agree"] = !difference;
  report.line("agree", difference ? "NO" : "yes, with a plain loop");
  if (common.verify) report.verified("the letters, after decoding", difference);
  report.print();
  if (difference) throw app::verification_error(*difference);
}

}  // namespace skerry::rle
