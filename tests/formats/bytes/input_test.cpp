#include "bytes/input.hpp"

#include "packing.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

#include <random>

namespace skerry::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::string random_lines(int count) {
  std::mt19937 random(1);
  std::string text;
  for (int i = 0; i < count; ++i) text += std::to_string(random()) + " 1\n";
  return text;
}

std::string stream_refusal(std::string_view bytes) {
  const scratch_folder folder;
  return refusal_of([&] { content_of(folder.write("file", bytes)); });
}

TEST(input, gives_the_same_bytes_plain_packed_or_piped) {
  const scratch_folder folder;
  const std::string text = random_lines(3000);
  for (const std::string& stored :
       {text, "\xEF\xBB\xBF" + text, gzipped("\xEF\xBB\xBF" + text), gzipped(gzipped(text)),
        gzipped(text) + std::string(700, '\0')}) {
    EXPECT_EQ(content_of(folder.write("file", stored)), text);
    EXPECT_EQ(content_of(filled_pipe(stored).path()), text);
  }
}

TEST(input, reads_every_member_of_a_gzip_file) {
  const scratch_folder folder;
  const std::string text = random_lines(30000);
  EXPECT_EQ(content_of(folder.write("file", gzipped(text) + gzipped("") + gzipped("7 8\n"))),
            text + "7 8\n");
}

TEST(input, refuses_a_gzip_stream_cut_anywhere) {
  const std::string packed = gzipped(random_lines(20));
  for (std::size_t size = 2; size < packed.size(); ++size) {
    EXPECT_THAT(stream_refusal(packed.substr(0, size)), HasSubstr("ends early")) << size;
  }
}

TEST(input, refuses_a_wrong_checksum_and_trailing_bytes) {
  std::string packed = gzipped(random_lines(30000));
  EXPECT_THAT(stream_refusal(packed + "1 2\n"), HasSubstr("other bytes follow"));
  packed[packed.size() - 6] ^= 1;
  EXPECT_THAT(stream_refusal(packed), HasSubstr("gzip stream is corrupt"));
}

TEST(input, blames_damaged_packing_for_a_fault_in_the_content) {
  const scratch_folder folder;
  const auto stumble = [&](const std::string& packed) {
    return refusal_of([&] {
      detail::input content(folder.write("file", packed));
      detail::with_decompression_check(content, [&] { content.fail(2, "nonsense"); });
    });
  };
  std::string packed = gzipped(random_lines(30000));
  EXPECT_EQ(stumble(packed), "2: nonsense");
  packed[packed.size() - 6] ^= 1;
  EXPECT_THAT(stumble(packed), HasSubstr("gzip stream is corrupt"));
}

TEST(input, names_what_it_cannot_read) {
  const std::pair<std::string, std::string> files[] = {
      {"\xFF\xFE"
       "1\0 \0"s,
       "UTF-16"},
      {"\0"
       "1\0 \0"
       "2"s,
       "UTF-16"},
      {gzipped("\xFF\xFE"
               "1\0 \0"s),
       "UTF-16"},
      {"\n<!DOCTYPE html>\n<title>404</title>\n", "HTML"},
      {"PK\3\4 and then [Content_Types].xml", "workbook"},
      {"\xD0\xCF\x11\xE0", "workbook"},
      {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
      {"\x7F"
       "ELF\2\1\1\0"s,
       "binary"},
      {read_file(source_path("tests/cases/harwell_boeing.mtx")), "Harwell-Boeing"},
      {gzipped(gzipped(gzipped(gzipped(gzipped("1 2\n"))))), "layers"},
  };
  for (const auto& [bytes, name] : files) EXPECT_THAT(stream_refusal(bytes), HasSubstr(name));
}

TEST(input, says_why_a_path_cannot_be_opened) {
  const scratch_folder folder;
  EXPECT_THAT(refusal_of([&] { content_of(folder.path()); }), HasSubstr("directory"));
  EXPECT_THAT(refusal_of([&] { content_of(folder.path() / "absent"); }), HasSubstr("No such file"));
}

TEST(input, takes_the_hint_of_a_format_from_under_the_compression_suffix) {
  const scratch_folder folder;
  EXPECT_EQ(detail::input(folder.write("Road.GRAPH.gz", gzipped("1 0\n"))).content_name(),
            "road.graph");
}

}  // namespace
}  // namespace skerry::test
