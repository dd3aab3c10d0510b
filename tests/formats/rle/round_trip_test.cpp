#include "formats/rle/parts.hpp"
#include "oracles/rle_reference.hpp"
#include "rle_files/layout.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

#include <random>

namespace skerry::test {
namespace {

constexpr std::array widths{1, 2, 4, 8};
constexpr std::size_t mebibyte = 1 << 20;

std::string random_runs(std::size_t size, int width, unsigned longest) {
  std::minstd_rand random(longest);
  std::string bytes;
  for (std::string symbol(width, 0); bytes.size() < size;) {
    for (char& byte : symbol) byte = static_cast<char>(random() >> 8);
    for (auto left = 1 + random() % longest; left > 0; --left) bytes += symbol;
  }
  return bytes.substr(0, size);
}

// Of every kind of block, when they are a kibibyte or two.
std::string mixture(int width) {
  return random_runs(4096, width, 1) + std::string(5000, 'x') + std::string(5000, 'y') +
         random_runs(6003, width, 20);
}

std::uint64_t runs_by_loop(std::string_view bytes, std::size_t width) {
  std::uint64_t runs = 0;
  for (std::size_t at = 0; at + width <= bytes.size(); at += width) {
    runs += at == 0 || bytes.substr(at, width) != bytes.substr(at - width, width) ? 1 : 0;
  }
  return runs;
}

void expect_decodes(const any_backend& on, const std::string& file, const std::string& original,
                    int width) {
  const scratch_folder folder;
  const std::string input = folder.write("in.rle", file);
  for (const rle_file_info& info :
       {rle_decode_file(on, input, folder.path() / "out"), rle_check_file(on, input)}) {
    EXPECT_EQ(std::tuple(info.version, info.width, info.original_bytes, info.encoded_bytes),
              std::tuple(1, width, original.size(), file.size()));
    EXPECT_EQ(info.runs, runs_by_loop(original, width));
    EXPECT_EQ(info.crc32, detail::crc_of(original));
  }
  EXPECT_TRUE(read_file(folder.path() / "out") == original);
}

void expect_round_trip(const any_backend& on, const std::string& original, int width,
                       std::size_t block_bytes) {
  SCOPED_TRACE(testing::Message() << original.size() << " bytes at width " << width);
  const parts file = encoded(on, original, width, block_bytes);
  EXPECT_TRUE(file == encoded(cpu(1), original, width, block_bytes));
  expect_decodes(on, joined(file), original, width);

  std::string by_reference;
  oracles::rle_reference reference([&](std::string_view bytes) { by_reference += bytes; });
  for (const std::string& part : file) reference.read(part);
  EXPECT_TRUE(by_reference == original);
}

template <class B>
using rle_file_test = backend_test<B>;
TYPED_TEST_SUITE(rle_file_test, backends, backend_names);

TYPED_TEST(rle_file_test, restores_every_kind_of_block_from_the_same_bytes_on_any_back_end) {
  for (const int width : widths) expect_round_trip(this->on(), mixture(width), width, 2048);
}

// These files are never written again: every later release must read them as they are.
TYPED_TEST(rle_file_test, reads_the_files_of_version_1) {
  const std::vector<std::pair<char, int>> runs{{'a', 1}, {'b', 1},    {'c', 3},        {'d', 1},
                                               {'e', 1}, {'f', 1},    {'g', 65},       {'h', 66},
                                               {'i', 1}, {'j', 9000}, {'k', 1'100'000}};
  for (const int width : widths) {
    std::string original;
    for (const auto& [letter, length] : runs) {
      std::string symbol(width, 0);
      std::iota(symbol.begin(), symbol.end(), letter);
      for (int i = 0; i < length; ++i) original += symbol;
    }
    original.append(width - 1, 'z');
    const std::string name = "width_" + std::to_string(width) + ".rle";
    expect_decodes(this->on(), read_file(source_path("tests/formats/rle/version_1") / name),
                   original, width);
  }
}

TEST(rle_file, keeps_every_byte_of_any_size) {
  for (const int width : widths) {
    for (const std::size_t size : {0, 1, 2, 7, 8, 9, 63, 64, 65, 71, 128, 135}) {
      expect_round_trip(cpu(1), random_runs(size, width, 6), width, 64);
      expect_round_trip(cpu(1), std::string(size, '\0'), width, 64);
    }
  }
}

TEST(rle_file, holds_the_longest_lengths_that_a_block_can) {
  const std::string one_long_run = std::string(mebibyte - 1, 'a') + 'b';
  std::string many_singles(mebibyte, 'c');
  for (std::size_t i = 0; i < mebibyte - 100; i += 2) many_singles[i] = 'd';
  const std::string original = one_long_run + many_singles;
  expect_round_trip(cpu(2), original, 1, mebibyte);
  EXPECT_LT(joined(encoded(cpu(2), original, 1)).size(), mebibyte + 100);
}

TEST(rle_file, grows_noise_by_less_than_a_thousandth_and_128_bytes) {
  const std::string noise = random_runs(3 * mebibyte + 7, 1, 1);
  for (const int width : widths) {
    for (const std::size_t size : {std::size_t{0}, std::size_t{15}, noise.size()}) {
      EXPECT_LE(joined(encoded(cpu(2), noise.substr(0, size), width)).size(),
                size + size / 1000 + 128);
    }
  }
}

TEST(rle_file, shrinks_runs_that_lie_among_noise) {
  std::string original = random_runs(mebibyte, 1, 1);
  for (std::size_t at = 0; at < mebibyte; at += 8192) original.replace(at, 4096, 4096, '\0');
  EXPECT_LT(joined(encoded(cpu(1), original, 1)).size(), mebibyte * 51 / 100);
}

TEST(rle_file, stores_a_run_of_any_length_in_one_block) {
  EXPECT_EQ(joined(encoded(cpu(3), std::string(20 * mebibyte, 'x'), 4)).size(), 16 + 32 + 4 + 32);
}

TEST(rle_file, takes_compressed_input_as_it_is) {
  const scratch_folder folder;
  const std::string input = source_path("tests/cases/cut_gzip.txt.gz");
  const rle_file_info info = rle_encode_file(cpu(1), input, folder.path() / "out.rle", 2);
  EXPECT_EQ(info.runs, runs_by_loop(read_file(input), 2));
  expect_decodes(cpu(1), read_file(folder.path() / "out.rle"), read_file(input), 2);
}

TEST(rle_file, refuses_to_encode_at_another_width) {
  EXPECT_THAT([] { encoded(cpu(1), "abc", 3); }, is_refused("1, 2, 4 or 8, not 3"));
}

}  // namespace
}  // namespace skerry::test
