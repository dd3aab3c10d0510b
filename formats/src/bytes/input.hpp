// The content of a file or pipe: decompressed, out of its archive, and past any UTF-8 mark.
#pragma once

#include "bytes/byte_stream.hpp"
#include "bytes/input_file.hpp"
#include "bytes/signatures.hpp"

#include <skerry/error.hpp>
#include <skerry/formats/detail/file_share.hpp>
#include <skerry/formats/read_options.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace skerry::detail {

class input {
 public:
  // Opens `path`, or standard input for `-`. Content that is neither text nor `.npy` is refused.
  // If `name` is given, the file goes by that. With `options`, it also takes a table whose columns
  // have types, which may be one of theirs.
  explicit input(const std::string& path, const std::string& name = "",
                 const read_options* options = nullptr);

  // The name for messages.
  [[nodiscard]] const std::string& name() const { return file_.name(); }
  // The content's own file name, in lower case, as a hint of its format: `a.graph` for
  // `x/A.graph.gz`, and the member's name for an archive.
  [[nodiscard]] const std::string& content_name() const { return content_name_; }
  [[nodiscard]] content_kind kind() const { return kind_; }
  [[nodiscard]] bool is_npy() const { return kind_ == content_kind::npy; }
  // Whether it is the first of the arrays of a SciPy sparse matrix. It then `is_npy` too.
  [[nodiscard]] bool is_npz() const { return is_npz_; }
  [[nodiscard]] bool is_typed() const { return kind_ >= content_kind::json_lines; }
  [[nodiscard]] bool has_lines() const { return kind_ <= content_kind::json_lines && !is_npy(); }
  // Set if it is `in_memory`.
  [[nodiscard]] const arrow_table& table() const { return table_; }
  [[nodiscard]] bool is_packed() const { return layers_ > 0; }
  [[nodiscard]] bool has_utf8_mark() const { return has_utf8_mark_; }

  // See `byte_stream`.
  std::string_view peek(std::size_t bytes) { return content_.peek(bytes); }
  void skip(std::size_t bytes) { content_.skip(bytes); }
  std::size_t read(std::span<char> into) { return content_.read(into); }

  std::optional<std::string> next_array() { return content_.next_array(); }

  [[nodiscard]] input_file& file() { return file_; }
  // Where the unread content starts in `file()`, if it lies there unpacked and can be read at any
  // offset.
  [[nodiscard]] std::optional<std::uint64_t> offset_in_file() const;

  // How the body is to be read.
  [[nodiscard]] const file_share& share() const { return share_; }
  void set_share(file_share share) { share_ = std::move(share); }

  // Ends a wait for a silent pipe on another thread, unless `check_decompression` needs what
  // follows.
  void abandon();
  // A damaged stream decodes to nonsense before its checksum fails. So after a fault in the
  // content, this reads on a short way, and throws if the packing is the real cause.
  void check_decompression();

  [[noreturn]] void fail(std::int64_t line, std::string cause) const {
    throw input_error(name(), line, std::move(cause));
  }

 private:
  void unpack(const std::string& packing);

  arrow_table table_;
  input_file file_;
  byte_stream content_;
  std::string content_name_;
  file_share share_;
  int layers_ = 0;
  content_kind kind_ = content_kind::in_memory;
  bool has_utf8_mark_ = false;
  bool is_npz_ = false;
};

// Returns `read()`, which reads `content`, and puts the blame for a fault where it belongs.
template <class Read>
auto with_decompression_check(input& content, Read&& read) {
  try {
    return read();
  } catch (const input_error&) {
    content.check_decompression();
    throw;
  }
}

}  // namespace skerry::detail
