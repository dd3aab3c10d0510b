#include "bytes/input.hpp"
#include "packing.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

#if SKERRY_HAS_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

namespace skerry::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

#if SKERRY_HAS_LIBARCHIVE

using member_list = std::vector<std::pair<std::string, std::string>>;

std::string packed(const char* format, const char* filter, const member_list& members) {
  std::string bytes(std::size_t{1} << 20, '\0');
  std::size_t size = 0;
  archive* const writer = archive_write_new();
  archive_write_set_format_by_name(writer, format);
  if (filter != nullptr) archive_write_add_filter_by_name(writer, filter);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &size);
  for (const auto& [path, content] : members) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, path.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(content));
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, size);
}

std::string numbered_lines() {
  std::string text;
  for (int i = 0; i < 4000; ++i) text += std::to_string(i * 7919 % 10007) + " 1\n";
  return text;
}

std::string unpacked(const std::string& bytes) { return content_of(filled_pipe(bytes).path()); }

std::string refusal(const std::string& bytes) {
  return refusal_of([&] { unpacked(bytes); });
}

TEST(archive, reads_each_compression_and_refuses_it_when_cut) {
  const std::string text = numbered_lines();
  for (const char* filter : {"zstd", "xz", "bzip2"}) {
    const std::string bytes = packed("raw", filter, {{"data", text}});
    EXPECT_EQ(unpacked(bytes), text) << filter;
    EXPECT_EQ(unpacked(bytes + bytes), text + text) << filter;
    for (const std::size_t size : {bytes.size() / 2, bytes.size() - 1}) {
      EXPECT_THAT(refusal(bytes.substr(0, size)), AllOf(HasSubstr(filter), HasSubstr("cut short")));
    }
  }
}

TEST(archive, finds_the_main_member_of_a_download) {
  const std::string text = numbered_lines();
  const member_list suite_sparse{
      {"Ash/Ash_b.mtx", "1\n"}, {"Ash/Ash.mtx", text}, {"Ash/x.txt", "x"}};
  const member_list konect{
      {"elm/README.elm", "x"}, {"elm/out.elm_elm", text}, {"elm/meta.elm", "x"}};
  const member_list single{{"readme.html", "x"}, {"oak.edges.gz", gzipped(text)}, {"._oak", "x"}};
  EXPECT_EQ(unpacked(gzipped(packed("ustar", nullptr, suite_sparse))), text);
  EXPECT_EQ(unpacked(packed("gnutar", "bzip2", konect)), text);
  EXPECT_EQ(unpacked(packed("zip", nullptr, single)), text);
}

TEST(archive, lists_the_members_when_none_stands_out) {
  EXPECT_THAT(refusal(packed("zip", nullptr, {{"nodes.csv", "1\n"}, {"edges.csv", "1,2\n"}})),
              HasSubstr("'nodes.csv', 'edges.csv'"));
  EXPECT_THAT(refusal(packed("ustar", nullptr, {{"out.a", numbered_lines()}, {"out.b", "1 2\n"}})),
              HasSubstr("'out.a', 'out.b'"));
  EXPECT_THAT(refusal(packed("ustar", nullptr, {{"README", "x"}})), HasSubstr("'README'"));
}

TEST(archive, checks_the_gzip_stream_past_the_end_of_the_tar) {
  const std::string padding(std::size_t{1} << 20, '\0');
  std::string bytes = gzipped(packed("ustar", nullptr, {{"out.a", "1 2\n"}}) + padding);
  bytes[bytes.size() - 6] ^= 1;
  EXPECT_THAT(refusal(bytes), HasSubstr("gzip stream is corrupt"));
}

TEST(archive, refuses_a_member_that_is_cut_or_altered) {
  const member_list members{{"out.a", numbered_lines()}};
  EXPECT_THAT(refusal(packed("ustar", nullptr, members).substr(0, 9000)), HasSubstr("tar data"));
  std::string zip = packed("zip", nullptr, members);
  zip[zip.size() / 2] ^= 1;
  EXPECT_THAT(refusal(zip), HasSubstr("zip data"));
}

TEST(archive, refuses_a_cut_anywhere_in_a_second_stream) {
  for (const char* filter : {"zstd", "xz", "bzip2"}) {
    const std::string bytes = packed("raw", filter, {{"data", "1 2\n"}});
    for (std::size_t size = 1; size < bytes.size(); ++size) {
      EXPECT_THAT(refusal(bytes + bytes.substr(0, size)), HasSubstr("cut short")) << filter << size;
    }
  }
}

// A frame with a window of 2 GiB and one raw block.
TEST(archive, reads_zstd_with_a_long_window) {
  EXPECT_EQ(unpacked(std::string("\x28\xb5\x2f\xfd\x00\xa8\x21\x00\x00", 9) + "1 2\n"), "1 2\n");
}

// These change the flags, the method or the name in a zip's first header.
TEST(archive, names_the_cause_of_a_zip_that_it_cannot_read) {
  std::string zip = packed("zip", nullptr, {{"edges.txt", numbered_lines()}});
  zip[8] = 9;
  EXPECT_THAT(refusal(zip), HasSubstr("Deflate64"));
  zip[8] = 8;
  zip[6] |= 1;
  EXPECT_THAT(refusal(zip), HasSubstr("encrypted"));
}

TEST(archive, knows_the_name_of_a_member_beyond_ascii) {
  std::string zip = packed("zip", nullptr, {{"Z??rich/netz.graph", "2 1\n2\n1\n"}});
  zip.replace(zip.find("??"), 2, "\u00fc");
  zip[7] |= 8;
  EXPECT_EQ(detail::input(filled_pipe(zip).path()).content_name(), "netz.graph");
}

#else

TEST(archive, is_refused_by_name_without_libarchive) {
  EXPECT_THAT(refusal_of([] { content_of(filled_pipe("BZh91AY&SY").path()); }),
              AllOf(HasSubstr("bzip2"), HasSubstr("without libarchive")));
}

#endif

}  // namespace
}  // namespace skerry::test
