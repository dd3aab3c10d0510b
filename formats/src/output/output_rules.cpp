#include <skerry/formats/detail/output_rules.hpp>

#include "strings/tokens.hpp"

#include <skerry/formats/detail/output_file.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <regex.h>

#include <filesystem>
#include <fstream>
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

bool has_any_extension(std::string_view path, std::string_view extensions) {
  return std::ranges::any_of(words_in(extensions),
                             [&](std::string_view each) { return has_extension(path, each); });
}

// The first line as `check_replaceable` matches it, whatever program saved the file last.
std::string plain_first_line(std::ifstream& file) {
  constexpr std::size_t longest_header = std::size_t{1} << 20;
  std::string line;
  for (char c = 0; line.size() < longest_header && file.get(c) && c != '\n' && c != '\r';) {
    if (c != '"' && (c & 0x80) == 0) line += c == '\t' || c == ';' ? ',' : c == '\0' ? '?' : c;
  }
  return lower_case(line);
}

bool matches(const std::string& text, const char* pattern) {
  regex_t compiled{};
  if (regcomp(&compiled, fmt::format("^({})$", pattern).c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw std::bad_alloc();
  }
  const bool found = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return found;
}

}  // namespace

bool has_extension(std::string_view path, std::string_view extension) {
  return lower_case(path).ends_with(extension);
}

void check_output_name(std::string_view flag, const std::string& output, std::string_view written) {
  if (has_any_extension(output, compressed_extensions)) {
    throw usage_error(
        fmt::format("{} is not compressed; name a plain file, or - for standard output", flag));
  }
  if (!has_any_extension(output, format_extensions) || has_any_extension(output, written)) return;
  throw usage_error(fmt::format("{} cannot be written as {}; end its name in {}", flag,
                                fs::path(output).extension().string(),
                                fmt::join(words_in(written), " or ")));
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

void check_replaceable(std::string_view flag, const std::string& output, const char* pattern) {
  std::error_code missing;
  if (!is_replaced(output) || fs::file_size(output, missing) == 0) return;
  std::ifstream file(output, std::ios::binary);
  if (matches(plain_first_line(file), pattern)) return;
  refuse_to_replace(flag, output);
}

void refuse_to_replace(std::string_view flag, const std::string& output) {
  throw usage_error(fmt::format(
      "{} {} would replace a file that holds something else; choose another name, or pass --force",
      flag, output));
}

}  // namespace skerry::detail
