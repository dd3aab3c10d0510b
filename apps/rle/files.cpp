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

// Says how the reference decoder's output differs from the original that was expected, if it does.
std::optional<std::string> difference(const digest& decoded, const digest& expected) {
  if (decoded == expected) return std::nullopt;
  return fmt::format("a plain decoder gives {} bytes with CRC-32 {:08x}, not {} with {:08x}",
                     decoded.size, decoded.crc, expected.size, expected.crc);
}

void describe(app::report& report, const rle_file_info& found) {
  report["version"] = found.version;
  report["width"] = found.width;
  report["original_bytes"] = found.original_bytes;
  report["encoded_bytes"] = found.encoded_bytes;
  report["runs"] = found.runs;
  report["crc32"] = found.crc32;

  report.line("original",
              fmt::format("{}, CRC-32 {:08x}", app::counted(found.original_bytes, "byte", "bytes"),
                          found.crc32));
  report.line("runs",
              fmt::format("{}, of {}-byte symbols", app::with_commas(found.runs), found.width));
  std::string encoded = app::counted(found.encoded_bytes, "byte", "bytes");
  if (found.original_bytes > 0) {
    encoded += fmt::format(" ({:.2f}%)", 100.0 * static_cast<double>(found.encoded_bytes) /
                                             static_cast<double>(found.original_bytes));
  }
  report.line("encoded", fmt::format("{}, in format version {}", encoded, found.version));
}

}  // namespace

void process_file(const app::common_options& common, const file_options& chosen, action asked) {
  const bool writes = asked != action::info;
  if (asked == action::encode) detail::check_output_name("OUT", chosen.output, ".rle");
  // If standard output were appended to the input, it would be read again as it is written.
  const std::string target = chosen.output == "-" ? "/dev/stdout" : chosen.output;
  if (writes) detail::check_spares_inputs({&chosen.input, 1}, "OUT", target);
  // A block would take longer to reach a GPU and come back than to encode where it is.
  const any_backend on = app::choose_backend(common, /*gpu_would_pay=*/false);
  std::optional<detail::output_file> output;
  if (writes) output.emplace(chosen.output, /*obeys_name=*/false);

  // `--verify` decodes the encoded side with the reference as it goes by, so it works on pipes too.
  digest original;
  digest decoded;
  oracles::rle_reference reference([&](std::string_view bytes) { decoded.add(bytes); });
  detail::rle_streams streams;
  streams.reading = app::reader_options(common);
  streams.on_encoded = [&](std::string_view part) {
    if (common.verify) reference.read(part);
    if (output && asked == action::encode) output->write(part);
  };
  if (writes) {
    streams.on_original = [&](std::string_view bytes) {
      if (common.verify) original.add(bytes);
      if (output && asked == action::decode) output->write(bytes);
    };
  }
  const rle_file_info found =
      asked == action::encode ? detail::encode_rle_stream(on, chosen.input, chosen.width, streams)
                              : detail::decode_rle_stream(on, chosen.input, streams);

  app::report report(common, on);
  describe(report, found);
  if (common.verify) {
    const digest reported{found.original_bytes, found.crc32};
    report.verified("a plain decoder",
                    difference(decoded, writes && original != decoded ? original : reported));
  }
  report.print(output && output->is_standard_output());
  // The output is put in place last, so that a run that fails in any way replaces nothing.
  if (output) output->commit();
}

}  // namespace skerry::rle
