#include "bytes/input.hpp"

#include "bytes/decoders.hpp"
#include "bytes/signatures.hpp"
#include "strings/tokens.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace skerry::detail {
namespace {

constexpr int most_layers = 4;
// A fraction of a second of decoding.
constexpr std::size_t packing_check_bytes = std::size_t{16} << 20;

class file_source final : public byte_source {
 public:
  explicit file_source(input_file& file) : file_(file) {}
  std::size_t read_some(std::span<char> into) override { return file_.read_some(into); }

 private:
  input_file& file_;
};

std::string unpacked_name(const std::string& path) {
  const std::filesystem::path name = std::filesystem::path(lower_case(path)).filename();
  const bool packed = is_one_of(name.extension().string(), {".gz", ".zst", ".xz", ".bz2"});
  return (packed ? name.stem() : name).string();
}

}  // namespace

input::input(const std::string& path, const std::string& name, const read_options* options)
    : table_(options != nullptr && options->tables.contains(path) ? options->tables.at(path)
                                                                  : nullptr),
      file_(table_ ? "/dev/null" : path, table_ ? path : name),
      content_(std::make_unique<file_source>(file_)),
      content_name_(name.empty() ? path : name) {
  if (table_) return;
  for (std::string packing; !(packing = packing_of(peek(signature_bytes))).empty();) {
    unpack(packing);
  }
  content_name_ = unpacked_name(content_name_);
  has_utf8_mark_ = peek(utf8_mark.size()) == utf8_mark;
  while (peek(utf8_mark.size()) == utf8_mark) skip(utf8_mark.size());
  const std::string_view head = peek(signature_bytes);
  kind_ = kind_of_content(head);
  if (is_npz_ && !is_npy()) fail(0, "the .npz file is damaged: its first member is no array");
  if (is_typed() && options != nullptr) return;
  if (is_typed()) kind_ = content_kind::text;
  // A write that failed at its start must not pass for a part with no rows.
  if (head.size() <= npy_signature.size() &&
      is_one_of(std::filesystem::path(content_name_).extension().string(),
                {".parquet", ".arrow", ".feather"})) {
    fail(0, "the file is cut short");
  }
  try {
    refuse_foreign_content(peek(signature_bytes), file_.name());
  } catch (const input_error&) {
    check_decompression();
    throw;
  }
}

void input::unpack(const std::string& packing) {
  if (++layers_ > most_layers) {
    fail(0, fmt::format("the file is packed more than {} layers deep", most_layers));
  }
  if (packing == "gzip") {
    content_ = byte_stream(open_gzip(std::move(content_), name()));
    return;
  }
  if (packing == "zstd") {
#if SKERRY_HAS_ZSTD
    content_ = byte_stream(open_zstd(std::move(content_), name()));
    return;
#else
    fail(0, "this is zstd data, and Skerry was built without libzstd; unpack it first");
#endif
  }
#if SKERRY_HAS_LIBARCHIVE
  content_ = byte_stream(is_one_of(packing, {"tar", "zip"})
                             ? open_archive(std::move(content_), name(), packing, content_name_)
                             : open_compressed(std::move(content_), name(), packing));
  is_npz_ = is_one_of(packing, {"tar", "zip"}) && starts_sparse_matrix(content_name_);
#else
  fail(0, fmt::format("this is {} data, and Skerry was built without libarchive; unpack it first",
                      packing));
#endif
}

std::optional<std::uint64_t> input::offset_in_file() const {
  if (layers_ > 0 || file_.size() == 0 || file_.position() > file_.size()) return std::nullopt;
  return file_.position() - content_.held();
}

void input::abandon() {
  if (layers_ == 0) file_.abandon();
}

void input::check_decompression() {
  if (layers_ > 0) content_.discard(packing_check_bytes);
}

}  // namespace skerry::detail
