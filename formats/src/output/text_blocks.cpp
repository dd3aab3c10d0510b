#include <skerry/formats/detail/text_blocks.hpp>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>

namespace skerry::detail {

void write_blocks(const cpu& host, output_file& file, std::int64_t blocks,
                  const std::function<void(std::int64_t, text_block&)>& format) {
  std::atomic<std::int64_t> next_to_format = 0;
  std::mutex writing;
  std::condition_variable turn_passed;
  std::int64_t next_to_write = 0;
  std::exception_ptr first_failure;

#pragma omp parallel num_threads(host.threads()) if (blocks > 1)
  {
    text_block text;
    for (std::int64_t block = next_to_format++; block < blocks; block = next_to_format++) {
      std::exception_ptr failure;
      try {
        text.clear();
        format(block, text);
      } catch (...) {
        failure = std::current_exception();
      }
      std::unique_lock lock(writing);
      turn_passed.wait(lock, [&] { return next_to_write == block; });
      try {
        if (!first_failure && !failure) file.write(text.text());
      } catch (...) {
        failure = std::current_exception();
      }
      if (failure && !first_failure) {
        first_failure = failure;
        next_to_format = blocks;
      }
      ++next_to_write;
      turn_passed.notify_all();
    }
  }
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace skerry::detail
