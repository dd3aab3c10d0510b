#include <skerry/formats/detail/output_rules.hpp>

#include "strings/tokens.hpp"

#include <skerry/formats/detail/output_file.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <vector>

namespace skerry::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view compressed_extensions = ".gz .zst .xz .bz2 .zip .lz4 .7z .tgz .tar";
constexpr std::string_view format_extensions =
    ".csv .tsv .parquet .pq .arrow .feather .ipc .orc .avro .jsonl .ndjson .json .xml .html .yaml "
    ".xlsx .xls .ods .npy .npz .mtx .h5 .hdf5 .mat .pkl .pickle .rds .sqlite .duckdb .db .rle "
    ".graphml .gexf .gml .dot .gv .sif .adjlist .graph .metis .mgraph .chaco .gr .dimacs "
    ".svg .png .jpg .jpeg .gif .pdf .eps";

std::vector<std::string_view> words_in(std::string_view list) {
  std::vector<std::string_view> words;
  while (!list.empty()) words.push_back(take_word(list));
  return words;
}

std::string unpacked_name(const std::string& path) {
  std::string name = lower_case(path);
  if (name.ends_with(".gz") || name.ends_with(".zst")) name.resize(name.rfind('.'));
  return name;
}

bool has_any_extension(std::string_view path, std::string_view extensions) {
  return std::ranges::any_of(words_in(extensions),
                             [&](std::string_view each) { return has_extension(path, each); });
}

}  // namespace

bool has_extension(std::string_view path, std::string_view extension) {
  return unpacked_name(std::string(path)).ends_with(extension);
}

table_format table_format_of(std::string_view path) {
  using enum table_format;
  if (has_any_extension(path, ".parquet .pq")) return parquet;
  if (has_any_extension(path, ".arrow .feather")) return arrow;
  return has_any_extension(path, ".jsonl .ndjson") ? json_lines : delimited;
}

void check_output_name(std::string_view flag, const std::string& output, std::string_view written) {
  const bool is_packed = unpacked_name(output) != lower_case(output);
  const bool may_be_packed = (contains(written, ".csv") || contains(written, ".mtx")) &&
                             !has_any_extension(output, ".parquet .pq .arrow .feather .npy");
  if (has_any_extension(output, compressed_extensions) || (is_packed && !may_be_packed)) {
    throw usage_error(fmt::format("{} cannot be compressed that way; name a plain file{}", flag,
                                  may_be_packed ? ", or one that ends in .gz or .zst" : ""));
  }
  if (!has_any_extension(output, format_extensions) || has_any_extension(output, written)) return;
  throw usage_error(
      fmt::format("{} cannot be written as {}; end its name in {}", flag,
                  fs::path(unpacked_name(output)).extension().string(),
                  fmt::join(words_in(written.substr(0, written.find(" .pq"))), " or ")));
}

void check_spares_inputs(std::span<const std::string> inputs, std::string_view flag,
                         const std::string& output) {
  std::error_code missing;
  if (output == "-" || !fs::is_regular_file(output, missing)) return;
  for (const std::string& input : inputs) {
    if (fs::equivalent(input == "-" ? "/dev/stdin" : input, output, missing)) {
      throw usage_error(
          fmt::format("{} {} would replace an input; choose another name", flag, output));
    }
  }
}

void refuse_to_replace(std::string_view flag, const std::string& output) {
  throw usage_error(fmt::format(
      "{} {} would replace a file that holds something else; choose another name, or pass --force",
      flag, output));
}

}  // namespace skerry::detail
