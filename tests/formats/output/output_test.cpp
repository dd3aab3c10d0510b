#include <skerry/error.hpp>
#include <skerry/formats/detail/text_blocks.hpp>

#include "output/temporary_name.hpp"
#include "support/files.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <thread>

namespace skerry::detail {
namespace {

namespace fs = std::filesystem;
using test::read_file;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

void write_whole(const std::string& path, std::string_view bytes) {
  output_file file(path);
  file.write(bytes);
  file.commit();
}

class output : public testing::Test {
 protected:
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> result;
    for (const auto& entry : fs::directory_iterator(folder.path())) {
      result.push_back(entry.path().filename());
    }
    return result;
  }

  test::scratch_folder folder;
  std::string older = folder.write("result", "older");
};

TEST_F(output, replaces_the_older_file_only_on_commit) {
  output_file file(older);
  file.write("new");
  file.write("er");
  EXPECT_EQ(read_file(older), "older");
  file.commit();
  EXPECT_EQ(read_file(older), "newer");
  EXPECT_THAT(names(), ElementsAre("result"));
}

TEST_F(output, leaves_nothing_when_abandoned) {
  output_file(older).write("newer");
  output_file(folder.path() / "fresh").write("newer");
  EXPECT_EQ(read_file(older), "older");
  EXPECT_THAT(names(), ElementsAre("result"));
}

TEST_F(output, leaves_nothing_when_interrupted) {
  const auto interrupt_a_write = [&](int signal_number) {
    std::signal(signal_number, SIG_DFL);
    output_file file(older);
    file.write("newer");
    // What a file system without unnamed files would hold.
    const temporary_name named(folder.path());
    std::ofstream(named.c_str()) << "newer";
    std::raise(signal_number);
  };
  for (const int signal_number : {SIGINT, SIGTERM}) {
    EXPECT_EXIT(interrupt_a_write(signal_number), testing::KilledBySignal(signal_number), "");
    EXPECT_EQ(read_file(older), "older");
    EXPECT_THAT(names(), ElementsAre("result"));
  }
}

TEST_F(output, keeps_the_older_permissions) {
  constexpr auto mode = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(older, mode);
  write_whole(older, "newer");
  EXPECT_EQ(fs::status(older).permissions(), mode);
}

TEST_F(output, follows_symbolic_links_even_to_nothing) {
  for (const std::string target : {"result", "absent"}) {
    const fs::path link = folder.path() / ("to-" + target);
    fs::create_symlink(target, link);
    write_whole(link, "newer");
    EXPECT_TRUE(fs::is_symlink(link));
    EXPECT_EQ(read_file(folder.path() / target), "newer");
  }
}

TEST_F(output, appends_through_a_descriptor_that_appends) {
  const int log = open(older.c_str(), O_WRONLY | O_APPEND);
  write_whole("/dev/fd/" + std::to_string(log), " and newer");
  close(log);
  EXPECT_EQ(read_file(older), "older and newer");
}

TEST_F(output, knows_standard_output_by_either_name) {
  EXPECT_TRUE(output_file("-").is_standard_output());
  EXPECT_TRUE(output_file("/dev/stdout").is_standard_output());
  EXPECT_FALSE(output_file(older).is_standard_output());
}

TEST_F(output, writes_into_a_named_pipe_and_reports_its_closing) {
  const fs::path pipe = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), S_IRWXU), 0);
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  output_file file(pipe);
  file.write("abc");
  std::array<char, 8> received{};
  EXPECT_EQ(read(reader, received.data(), received.size()), 3);
  close(reader);
  std::signal(SIGPIPE, SIG_IGN);
  EXPECT_THAT([&] { file.write("def"); }, ThrowsMessage<error>(HasSubstr("Broken pipe")));
}

TEST_F(output, names_the_path_and_the_cause_of_a_failure) {
  EXPECT_THAT([] { write_whole("/dev/full", "x"); },
              ThrowsMessage<error>(AllOf(HasSubstr("/dev/full"), HasSubstr("No space"))));
  EXPECT_THAT([&] { output_file(folder.path() / "absent/file"); },
              ThrowsMessage<error>(AllOf(HasSubstr("absent/file"), HasSubstr("No such"))));
  EXPECT_THAT([&] { output_file(folder.path()); }, ThrowsMessage<error>(HasSubstr("directory")));
}

TEST_F(output, has_its_items_in_order_on_any_thread_count) {
  constexpr int items = 200'000;
  std::string expected;
  for (int i = 0; i < items; ++i) expected += std::to_string(-i) + ",0.1 x\n";
  for (const int threads : {1, 2, 7}) {
    output_file file(older);
    write_items(cpu(threads), file, items,
                [](std::int64_t i, text_block& text) { text.append(-i, ',', 0.1, " x\n"); });
    file.commit();
    EXPECT_TRUE(read_file(older) == expected);
  }
}

TEST_F(output, stops_at_the_earliest_block_that_fails) {
  constexpr std::int64_t endless = std::int64_t{1} << 50;
  const auto fail_from_ten_on = [](std::int64_t block, text_block& text) {
    if (block >= 10) throw error("block " + std::to_string(block));
    text.append(block);
  };
  output_file file(older);
  EXPECT_THAT([&] { write_blocks(cpu(4), file, endless, fail_from_ten_on); },
              ThrowsMessage<error>(testing::StrEq("block 10")));
  output_file full("/dev/full");
  EXPECT_THAT([&] { write_blocks(cpu(4), full, endless, fail_from_ten_on); },
              ThrowsMessage<error>(HasSubstr("No space")));
}

TEST(replaced_file, keeps_its_owner_group_and_acl) {
  const test::scratch_folder folder;
  const std::string path = folder.write("out", "older");
  // Version 2, then a tag, permissions and an id for the owner, user 4321, the group, the mask and
  // others.
  const std::array<std::uint32_t, 11> acl{2,   0x60001, ~0U, 0x40002, 4321, 0x4,
                                          ~0U, 0x40010, ~0U, 0x20,    ~0U};
  constexpr const char* acl_name = "system.posix_acl_access";
  const bool has_acl = setxattr(path.c_str(), acl_name, acl.data(), sizeof acl, 0) == 0;
  const bool has_owner = chown(path.c_str(), 1234, 5678) == 0;
  if (!has_acl && !has_owner) GTEST_SKIP() << "neither an owner nor an ACL can be set here";
  detail::output_file file(path);
  file.write("newer");
  file.commit();
  EXPECT_EQ(read_file(path), "newer");
  struct stat status{};
  ASSERT_EQ(stat(path.c_str(), &status), 0);
  EXPECT_EQ(status.st_uid == 1234 && status.st_gid == 5678, has_owner);
  std::array<std::uint32_t, 11> kept{};
  getxattr(path.c_str(), acl_name, kept.data(), sizeof kept);
  EXPECT_EQ(kept == acl, has_acl);
}

TEST(non_blocking_pipe, gets_everything_though_it_fills) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  fcntl(ends[1], F_SETFL, O_NONBLOCK);
  const std::string text(std::size_t{1} << 20, 'x');
  const std::jthread writer([&] {
    EXPECT_NO_THROW(detail::output_file("/dev/fd/" + std::to_string(ends[1])).write(text));
    close(ends[1]);
  });
  for (int held = 0; held < fcntl(ends[0], F_GETPIPE_SZ);) ioctl(ends[0], FIONREAD, &held);
  std::string block(4096, '\0');
  std::size_t received = 0;
  for (ssize_t count = 0; (count = read(ends[0], block.data(), block.size())) > 0;)
    received += count;
  close(ends[0]);
  EXPECT_EQ(received, text.size());
}

}  // namespace
}  // namespace skerry::detail
