#include "rle/files.hpp"

#include "common/report.hpp"
#include "common/text.hpp"
#include "oracles/rle_reference.hpp"

#include <skerry/formats/detail/output_file.hpp>
#include <skerry/formats/detail/rle_stream.hpp>

#include <fmt/core.h>
#include <zlib.h>

namespace skerry::rle {
namespace {

using consumer = std::function<void(std::string_view)>;

struct digest {
  std::uint64_t size = 0;
  uLong crc = 0;

  void add(std::string_view bytes) {
    size += bytes.size();
    if (bytes.empty()) return;
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  }
  bool operator==(const digest&) const = default;
};

// `--verify`: reads the encoded side with the reference as it goes by, so it works on pipes too.
class verifier {
 public:
  explicit verifier(detail::rle_streams& streams, bool original_goes_by)
      : reference_([this](std::string_view bytes) { by_reference_.add(bytes); }) {
    tap(streams.on_encoded, [this](std::string_view part) { reference_.read(part); });
    if (!original_goes_by) return;
    tap(streams.on_original,
        [&seen = seen_.emplace()](std::string_view bytes) { seen.add(bytes); });
  }
  verifier(const verifier&) = delete;
  verifier& operator=(const verifier&) = delete;
  ~verifier() = default;

  [[nodiscard]] std::optional<std::string> difference(const rle_file_info& found) const {
    const digest reported{found.original_bytes, found.crc32};
    for (const digest& other : {seen_.value_or(reported), reported}) {
      if (other == by_reference_) continue;
      return fmt::format("a plain decoder gives {} bytes with CRC-32 {:08x}, not {} with {:08x}",
                         by_reference_.size, by_reference_.crc, other.size, other.crc);
    }
    return std::nullopt;
  }

 private:
  static void tap(consumer& stream, consumer watcher) {
    stream = [next = std::move(stream), watcher = std::move(watcher)](std::string_view bytes) {
      watcher(bytes);
      if (next) next(bytes);
    };
  }

  digest by_reference_;
  std::optional<digest> seen_;
  oracles::rle_reference reference_;
};

std::string bytes_count(std::uint64_t bytes) {
  return app::counted(static_cast<std::int64_t>(bytes), "byte", "bytes");
}

void describe(app::report& report, const rle_file_info& found) {
  report["version"] = found.version;
  report["width"] = found.width;
  report["original_bytes"] = found.original_bytes;
  report["encoded_bytes"] = found.encoded_bytes;
  report["runs"] = found.runs;
  report["crc32"] = found.crc32;

  report.line("original",
              fmt::format("{}, CRC-32 {:08x}", bytes_count(found.original_bytes), found.crc32));
  report.line("runs",
              fmt::format("{}, of {}-byte symbols",
                          app::with_commas(static_cast<std::int64_t>(found.runs)), found.width));
  std::string encoded = bytes_count(found.encoded_bytes);
  if (found.original_bytes > 0) {
    encoded += fmt::format(" ({:.2f}%)", 100.0 * static_cast<double>(found.encoded_bytes) /
                                             static_cast<double>(found.original_bytes));
  }
  report.line("encoded", fmt::format("{}, in format version {}", encoded, found.version));
}

enum class direction : std::uint8_t { encode, decode, check };

void convert(const app::common_options& common, const file_options& chosen, direction way) {
  // A block would take longer to reach a GPU and come back than to encode where it is.
  const any_backend on = app::choose_backend(common, /*gpu_would_pay=*/false);
  detail::rle_streams streams;
  streams.reading = app::reader_options(common);
  std::optional<detail::output_file> output;
  if (way != direction::check) {
    (way == direction::encode ? streams.on_encoded : streams.on_original) =
        [&file = output.emplace(chosen.output)](std::string_view bytes) { file.write(bytes); };
  }
  std::optional<verifier> second_opinion;
  if (common.verify) second_opinion.emplace(streams, way != direction::check);

  const rle_file_info found =
      way == direction::encode ? detail::encode_rle_stream(on, chosen.input, chosen.width, streams)
                               : detail::decode_rle_stream(on, chosen.input, streams);
  app::report report(common, on);
  describe(report, found);
  if (second_opinion) report.verified("a plain decoder", second_opinion->difference(found));
  report.print(output && output->is_standard_output());
  // Last, so that a run that fails in any way replaces nothing.
  if (output) output->commit();
}

// Appended to its own input, a stream would be read again as it is written.
void check_spares_input(const file_options& chosen) {
  detail::check_spares_inputs({&chosen.input, 1}, "OUT",
                              chosen.output == "-" ? "/dev/stdout" : chosen.output);
}

}  // namespace

void encode(const app::common_options& common, const file_options& chosen) {
  detail::check_output_name("OUT", chosen.output, ".rle");
  check_spares_input(chosen);
  convert(common, chosen, direction::encode);
}

void decode(const app::common_options& common, const file_options& chosen) {
  check_spares_input(chosen);
  convert(common, chosen, direction::decode);
}

void info(const app::common_options& common, const file_options& chosen) {
  convert(common, chosen, direction::check);
}

}  // namespace skerry::rle
