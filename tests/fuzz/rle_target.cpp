#include "fuzz/rle_target.hpp"

#include <skerry/error.hpp>

#include "fuzz/harness.hpp"
#include "oracles/rle_reference.hpp"
#include "rle_files/layout.hpp"

#include <vector>

namespace skerry::test {
namespace {

using detail::block_header_bytes;
using detail::crc_of;
using detail::file_header_bytes;
using detail::put_number;

constexpr std::size_t crc_at = 24;

void seal(char* header, std::size_t size) {
  put_number(header + size - 4, crc_of({header, size - 4}));
}

// Mends each checksum and offset. `original_crc` goes into the end.
std::string mended(std::string file, std::uint32_t original_crc) {
  if (file.size() < file_header_bytes) return file;
  seal(file.data(), file_header_bytes);
  std::uint64_t offset = 0;
  for (std::size_t at = file_header_bytes; at + block_header_bytes <= file.size();) {
    char* header = &file[at];
    const std::string_view payload = std::string_view(file).substr(
        at + block_header_bytes, detail::get_number<std::uint32_t>(header + 4));
    put_number(header + 8, offset);
    put_number(header + crc_at, header[0] == 0 ? original_crc : crc_of(payload));
    seal(header, block_header_bytes);
    offset += detail::get_number<std::uint64_t>(header + 16);
    at += block_header_bytes + payload.size();
  }
  return file;
}

// A few bytes may stand for any amount.
struct enough {};

// Returns whether the whole file was accepted. `original` gets what was passed on, in any case.
bool decode(std::string_view bytes, std::string& original) {
  constexpr std::size_t most_bytes = 1 << 16;
  const memory_file file(bytes);
  std::vector<std::string> parts;
  detail::rle_streams streams;
  streams.on_encoded = [&](std::string_view part) { parts.emplace_back(part); };
  streams.on_original = [&](std::string_view piece) {
    if (original.size() + piece.size() > most_bytes + bytes.size() * 2) throw enough();
    original += piece;
  };
  original.clear();
  bool accepted = false;
  try {
    const rle_file_info info = detail::decode_rle_stream(cpu(1), file.path(), streams);
    require(info.original_bytes == original.size() && info.crc32 == crc_of(original) &&
                info.encoded_bytes == bytes.size(),
            "totals that are not the file's");
    accepted = true;
  } catch (const input_error& refusal) {
    require(refusal.file() == file.path() && refusal.cause().starts_with("at byte "),
            std::string("a malformed refusal: ") + refusal.what());
  } catch (const enough&) {
    return false;
  }
  std::string expected;
  oracles::rle_reference reference([&](std::string_view piece) { expected += piece; });
  for (const std::string& part : parts) reference.read(part);
  require(original == expected, "bytes that the reference does not read");
  return accepted;
}

void check_alone(std::string_view bytes) {
  try {
    const rle_file_info info = rle_check_file(cpu(1), memory_file(bytes).path());
    require(info.runs <= info.original_bytes / info.width, "more runs than symbols");
  } catch (const input_error& refusal) {
    require(refusal.cause().find_first_of("\r\n") == std::string::npos, "a refusal of two lines");
  }
}

void round_trip(std::string_view bytes) {
  const int width = 1 << crc_of(bytes) % 4;
  std::string file;
  detail::rle_streams streams;
  streams.on_encoded = [&](std::string_view part) { file += part; };
  detail::encode_rle_stream(cpu(1), memory_file(bytes).path(), width, streams,
                            8 * (1 + bytes.size() % 37));
  std::string restored;
  require(decode(file, restored) && restored == bytes, "an original that is not restored");
}

}  // namespace

void rle(std::string_view bytes) {
  std::string original;
  decode(bytes, original);
  decode(mended(std::string(bytes), 0), original);
  const std::string whole = mended(std::string(bytes), crc_of(original));
  decode(whole, original);
  check_alone(whole);
  round_trip(bytes);
}

}  // namespace skerry::test
