#include "formats/rle/parts.hpp"
#include "rle_files/layout.hpp"
#include "support/errors.hpp"

namespace skerry::test {
namespace {

using namespace std::string_literals;
using detail::block_kind;

// A block whose checksums are right, whatever else is wrong with it.
std::string block(block_kind kind, std::uint64_t size, const std::string& payload,
                  std::uint64_t offset = 0) {
  std::string header(detail::block_header_bytes, 0);
  detail::write_block_header(
      {kind, static_cast<std::uint32_t>(payload.size()), offset, size, detail::crc_of(payload)},
      header.data());
  return header + payload;
}

std::string resealed(std::string header) {
  const std::size_t fields = header.size() - 4;
  detail::put_number(&header[fields], detail::crc_of({header.data(), fields}));
  return header;
}

class rle_refusal : public testing::Test {
 protected:
  void expect_refused(const std::string& bytes, const std::string& cause, int threads = 1) {
    const std::string input = folder.write("in.rle", bytes);
    const auto is_named = testing::AllOf(is_refused("in.rle: at byte "), is_refused(cause));
    EXPECT_THAT([&] { rle_decode_file(cpu(threads), input, output); }, is_named);
    EXPECT_THAT([&] { rle_check_file(cpu(threads), input); }, is_named);
    EXPECT_EQ(read_file(output), "older");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
  }

  // The header, blocks of raw bytes, runs and one symbol, a last odd byte, and the end.
  static parts example(const std::string& start = "0123456789abcdef") {
    return encoded(cpu(1), start + "aaaaaaaabbbbbbbb" + std::string(33, 'c'), 2, 16);
  }

  scratch_folder folder;
  std::string output = folder.write("out", "older");
  parts file = example();
};

TEST_F(rle_refusal, any_changed_byte_is_blamed_on_its_part) {
  ASSERT_EQ(file.size(), 6);
  std::size_t start = 0;
  for (const std::string& part : file) {
    for (std::size_t at = start; at < start + part.size(); ++at) {
      std::string bytes = joined(file);
      bytes[at] = static_cast<char>(bytes[at] ^ (1 << at % 8));
      expect_refused(bytes, "at byte " + std::to_string(start) + ": ");
    }
    start += part.size();
  }
}

TEST_F(rle_refusal, a_cut_anywhere_is_named) {
  const std::string whole = joined(file);
  for (std::size_t size = 1; size < whole.size(); ++size) {
    expect_refused(whole.substr(0, size),
                   std::to_string(size < file[0].size() ? 0 : size) + ": the file is cut off");
  }
}

TEST_F(rle_refusal, the_first_of_many_faults_is_reported_on_any_thread_count) {
  file[2].back() ^= 1;
  file[3].front() ^= 1;
  file.pop_back();
  for (const int threads : {1, 5}) {
    expect_refused(joined(file), "at byte 64: the block that starts here is damaged", threads);
  }
}

TEST_F(rle_refusal, blocks_must_be_all_there_and_in_order) {
  const std::string cause = "missing or out of order";
  expect_refused(joined({file[0], file[2], file[1], file[3], file[4], file[5]}), cause);
  expect_refused(joined({file[0], file[1], file[1], file[2], file[3], file[4], file[5]}), cause);
  expect_refused(joined({file[0], file[1], file[2], file[3], file[5]}), cause);
  file[1] = example("fedcba9876543210")[1];
  expect_refused(joined(file), "the checksum of the whole does not match");
}

TEST_F(rle_refusal, nothing_may_follow_the_end) {
  const std::string whole = joined(file);
  expect_refused(whole + '\n', std::to_string(whole.size()) + ": other data follows");
  expect_refused(whole + whole, "a second RLE file follows");
}

TEST_F(rle_refusal, a_newer_version_is_told_from_damage) {
  file[0][8] = 2;
  expect_refused(joined(file), "damaged, or has format version 2");
  file[0] = resealed(file[0]);
  expect_refused(joined(file), "the file has format version 2, newer");
}

TEST_F(rle_refusal, other_content_is_named) {
  expect_refused("", "the file is empty");
  expect_refused("1 2\n", "not an RLE file");
  expect_refused(read_file(source_path("tests/cases/cut_gzip.txt.gz")), "this is gzip data");
  expect_refused(joined(file).erase(6, 1), "converts line ends");
}

TEST_F(rle_refusal, fields_past_the_limits_are_refused_though_their_checksums_hold) {
  constexpr std::uint64_t huge = std::uint64_t{1} << 62;
  std::string long_payload = block(block_kind::runs, 2, "");
  long_payload[7] = '\x7f';
  const std::vector<std::pair<std::string, std::string>> faults{
      {block(static_cast<block_kind>(4), 2, "ab"), "no block kind 4"},
      {resealed(long_payload), "a payload of 2130706432"},
      {block(block_kind::raw, 4, "ab"), "cannot hold 4 bytes"},
      {block(block_kind::raw, 0, ""), "cannot hold 0 bytes"},
      {block(block_kind::runs, huge, "ab"), "cannot hold"},
      {block(block_kind::repeat, 3, "ab"), "cannot hold 3 bytes"},
      {block(block_kind::repeat, 4, "a"), "a payload of 1"},
      {block(block_kind::end, 0, "a"), "a payload of 1"},
      {block(block_kind::raw, 1, "a") + block(block_kind::raw, 1, "b", 1), "inside a symbol"},
      {block(block_kind::repeat, 2 * huge, "ab"), "longer than 2^63 - 1"},
      {block(block_kind::runs, 4, "ab"), "no count"},
      {block(block_kind::runs, 4, "\xff\xff\xff\xffxy\0"s), "fewer symbols than runs"},
      {block(block_kind::runs, 4, "\1\0\0\0xy"s), "fewer lengths"},
      {block(block_kind::runs, 4, "\1\0\0\0xy\3"s), "more lengths"},
      {block(block_kind::runs, 4, "\1\0\0\0xy\0\0"s), "more lengths"},
      {block(block_kind::runs, 4, "\1\0\0\0xy\x80\x80\x80\0"s), "more than 3 bytes"},
      {block(block_kind::runs, 4, "\1\0\0\0xy\2"s), "do not add up"},
      {block(block_kind::runs, 4, "\0\0\0\0"s), "do not add up"}};
  for (const auto& [blocks, cause] : faults) expect_refused(file[0] + blocks, cause);

  file[0][10] = 3;
  expect_refused(resealed(file[0]), "the symbol width is 3");
  file[0][8] = 0;
  expect_refused(resealed(file[0]), "no format version 0");
}

TEST_F(rle_refusal, an_enormous_run_is_checked_without_being_expanded) {
  constexpr std::uint64_t size = std::uint64_t{1} << 62;
  const std::string input = folder.write(
      "in.rle", file[0] + block(block_kind::repeat, size, "ab") + block({}, 0, "", size));
  EXPECT_THAT([&] { rle_check_file(cpu(1), input); }, is_refused("checksum of the whole"));
}

}  // namespace
}  // namespace skerry::test
