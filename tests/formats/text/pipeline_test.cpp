#include "text/pipeline.hpp"

#include "formats/bytes/packing.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <fstream>
#include <random>
#include <set>
#include <thread>

namespace skerry::test {
namespace {

using detail::chunk;
using testing::HasSubstr;

struct transcript {
  std::string text;
  std::int64_t last_line = 0;
  std::set<std::thread::id> threads;
  std::atomic<std::int64_t> chunks_parsed = 0;
};

// Copies the file, and throws from the step that a letter of the text names: P, L or C.
class copying_parser final : public detail::chunk_parser {
 public:
  explicit copying_parser(transcript& copy) : copy_(copy) {}

  void parse(const chunk& piece) override {
    ++copy_.chunks_parsed;
    thread_ = std::this_thread::get_id();
    EXPECT_EQ(std::string(piece.end(), detail::chunk_padding),
              std::string(detail::chunk_padding, '\0'));
    parsed_ = piece.text;
    trip('P');
  }
  void place(const chunk& piece) override {
    copy_.text += piece.text;
    copy_.threads.insert(thread_);
    // A fault for `consume` may come earlier in the chunk.
    if (parsed_.find('C') > parsed_.find('L')) trip('L');
  }
  void consume(const chunk& /*piece*/) override { trip('C'); }

 private:
  void trip(char letter) {
    const std::size_t at = parsed_.find(letter);
    if (at == std::string_view::npos) return;
    parsed_ = parsed_.substr(0, at);
    throw detail::text_fault{parsed_.data() + at, {letter}};
  }

  transcript& copy_;
  std::string_view parsed_;
  std::thread::id thread_;
};

void copy_file(const std::string& path, const read_options& options, transcript& copy) {
  detail::input content(path);
  detail::line_reader lines(content);
  copy.last_line =
      detail::parse_chunks(lines, options, [&] { return std::make_unique<copying_parser>(copy); });
}

read_options cut(int threads, std::size_t chunk_bytes) {
  read_options options;
  options.threads = threads;
  options.chunk_bytes = chunk_bytes;
  return options;
}

std::string refusal(const std::string& path, const read_options& options) {
  transcript copy;
  return refusal_of([&] { copy_file(path, options, copy); });
}

// No line is empty, so no CR is taken to be the start of a CRLF.
std::vector<std::string> random_lines(std::mt19937& random, std::size_t count) {
  std::vector<std::string> lines(count);
  for (std::string& line : lines) {
    line.assign(1 + random() % (random() % 20 == 0 ? 1500 : 8), char('a' + random() % 26));
    line += std::array{"\n", "\r\n", "\r"}[random() % 3];
  }
  return lines;
}

std::string joined(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line;
  return text;
}

TEST(pipeline, hands_over_every_line_once_and_in_order) {
  const scratch_folder folder;
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const std::size_t count = random() % 80;
    const bool unterminated = trial % 2 == 1;
    const std::string text = joined(random_lines(random, count)) + (unterminated ? "z" : "");
    const filled_pipe pipe(text);
    for (const auto& path :
         {folder.write("a", text), folder.write("b", gzipped(text)), pipe.path()}) {
      transcript copy;
      copy_file(path, cut(1 + int(random() % 5), 1 + random() % (trial < 30 ? 9 : 900)), copy);
      EXPECT_EQ(copy.text, text + (unterminated ? "\n" : ""));
      EXPECT_EQ(copy.last_line, count + (unterminated ? 1 : 0));
    }
  }
}

TEST(pipeline, reports_the_first_fault_whichever_step_finds_it) {
  const scratch_folder folder;
  std::mt19937 random(2);
  for (int trial = 0; trial < 150; ++trial) {
    auto lines = random_lines(random, 100);
    std::string expected;
    for (std::size_t line = random() % 90; line < lines.size(); line += 1 + random() % 9) {
      lines[line][0] = "PLC"[random() % 3];
      if (expected.empty()) expected = std::to_string(line + 1) + ": " + lines[line][0];
    }
    const std::string text = joined(lines);
    const std::string path = folder.write("a", trial % 2 == 0 ? text : gzipped(text));
    EXPECT_EQ(refusal(path, cut(1 + int(random() % 6), 1 + random() % 200)), expected);
  }
}

TEST(pipeline, stops_soon_after_a_fault) {
  const scratch_folder folder;
  transcript copy;
  const std::string path = folder.write("a", "P" + std::string(100000, '\n'));
  EXPECT_THROW(copy_file(path, cut(4, 10), copy), input_error);
  EXPECT_LE(copy.chunks_parsed, 4);
}

TEST(pipeline, does_not_wait_for_a_silent_pipe_after_a_fault) {
  const filled_pipe pipe(std::string(8000, '\n') + "C\n" + std::string(1000, '\n'), true);
  EXPECT_EQ(refusal(pipe.path(), cut(4, 4096)), "8001: C");
}

TEST(pipeline, reads_a_small_file_on_the_calling_thread) {
  const scratch_folder folder;
  transcript copy;
  copy_file(folder.write("a", std::string(100000, '\n')), cut(8, 0), copy);
  EXPECT_THAT(copy.threads, testing::ElementsAre(std::this_thread::get_id()));
}

TEST(pipeline, reports_progress_up_to_the_size_of_the_file) {
  const scratch_folder folder;
  std::vector<std::uint64_t> steps;
  read_options options = cut(3, 100);
  options.on_progress = [&](const std::string& /*file*/, std::uint64_t done, std::uint64_t size) {
    steps.push_back(done);
    EXPECT_EQ(size, 450);
  };
  transcript copy;
  copy_file(folder.write("a", std::string(450, '\n')), options, copy);
  EXPECT_THAT(steps, testing::ElementsAre(100, 200, 300, 400, 450));
}

TEST(pipeline, refuses_a_line_past_the_limit) {
  const scratch_folder folder;
  const std::string path = folder.write("a", std::string(5000, '\n'));
  // The zeros are a hole in the file, and take no room on the disk.
  std::filesystem::resize_file(path, 5000 + detail::max_line_bytes + 1);
  std::ofstream(path, std::ios::app) << "\nP\n";
  EXPECT_THAT(refusal(path, cut(2, 0)), HasSubstr("5001: the line is longer than the limit"));
}

TEST(line_reader, counts_every_kind_of_line_end_once) {
  const scratch_folder folder;
  const std::string long_line(255, 'x');
  detail::input content(folder.write("a", long_line + "\r\n\rb\nc"));
  detail::line_reader lines(content);
  for (const std::string& expected : std::vector<std::string>{long_line, "", "b", "c"}) {
    EXPECT_EQ(lines.peek(), expected);
    EXPECT_EQ(lines.next(), expected);
  }
  EXPECT_EQ(lines.next(), std::nullopt);
  EXPECT_EQ(lines.line(), 4);
}

}  // namespace
}  // namespace skerry::test
