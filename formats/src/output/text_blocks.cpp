#include <skerry/formats/detail/text_blocks.hpp>

#include "output/in_order.hpp"

namespace skerry::detail {
namespace {

struct numbered_text {
  std::int64_t number = 0;
  text_block text;
  std::string room;
  std::string_view packed;
};

struct writing_steps {
  output_file& file;
  std::int64_t blocks;
  const std::function<void(std::int64_t, text_block&)>& format;
  std::int64_t taken = 0;

  bool take(numbered_text& block) {
    block.number = taken++;
    return block.number < blocks;
  }
  void work(numbered_text& block) const {
    block.text.clear();
    format(block.number, block.text);
    block.packed = file.pack(block.text.text(), block.room);
  }
  void deliver(const numbered_text& block) const { file.write_packed(block.packed); }
  void abandon() const {}
};

}  // namespace

void write_blocks(const cpu& host, output_file& file, std::int64_t blocks,
                  const std::function<void(std::int64_t, text_block&)>& format) {
  writing_steps steps{file, blocks, format};
  run_in_order<numbered_text>(blocks > 1 ? host.threads() : 1, steps);
}

}  // namespace skerry::detail
