#include "bytes/decoders.hpp"
#include "bytes/libarchive.hpp"
#include "bytes/signatures.hpp"
#include "strings/tokens.hpp"

#include <skerry/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <filesystem>
#include <limits>
#include <new>
#include <optional>

namespace skerry::detail {
namespace {

constexpr std::size_t supplied_block_bytes = std::size_t{64} << 10;
constexpr std::size_t most_members_listed = 12;

// libarchive spells a member's name in the thread's locale, and has none for a name that it cannot.
class utf8_locale {
 public:
  utf8_locale() = default;
  utf8_locale(const utf8_locale&) = delete;
  utf8_locale& operator=(const utf8_locale&) = delete;
  ~utf8_locale() { uselocale(earlier_); }

 private:
  static locale_t utf8() {
    static const auto made = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return made;
  }

  locale_t earlier_ = uselocale(utf8());
};

// libarchive over a byte stream, which it reads once, front to back.
class libarchive_source : public byte_source {
 public:
  libarchive_source(byte_stream packed, std::string file, std::string kind)
      : packed_(std::move(packed)), file_(std::move(file)), kind_(std::move(kind)) {
    require_libarchive(file_);
    archive_ = {SKERRY_LOADED(archive_read_new)(), SKERRY_LOADED(archive_read_free)};
    if (!archive_) throw std::bad_alloc();
    enable_kind();
    check(SKERRY_LOADED(archive_read_open)(archive_.get(), this, nullptr, supply, nullptr));
  }

  // Moves to the next regular file, and returns its path.
  std::optional<std::string> next_member() {
    const utf8_locale for_names;
    for (archive_entry* entry = nullptr;;) {
      const int status = SKERRY_LOADED(archive_read_next_header)(archive_.get(), &entry);
      if (status == ARCHIVE_EOF) return std::nullopt;
      // A warning here is about a name that the locale cannot spell.
      if (status != ARCHIVE_WARN) check(status);
      const char* path = SKERRY_LOADED(archive_entry_pathname)(entry);
      is_encrypted_ = SKERRY_LOADED(archive_entry_is_encrypted)(entry) != 0;
      if (SKERRY_LOADED(archive_entry_filetype)(entry) == AE_IFREG) return path ? path : "?";
    }
  }

  std::size_t read_some(std::span<char> into) override {
    if (is_encrypted_)
      fail("the " + kind_ + " archive is encrypted; unpack it first, with its password");
    const la_ssize_t count =
        SKERRY_LOADED(archive_read_data)(archive_.get(), into.data(), into.size());
    check(count);
    if (count == 0 && kind_ == "bzip2") check_nothing_is_left();
    return count;
  }

 protected:
  void finish_outer_layers() { packed_.discard(std::numeric_limits<std::size_t>::max()); }
  [[noreturn]] void fail(const std::string& cause) const { throw input_error(file_, 0, cause); }

 private:
  // libarchive ends quietly at anything that is not the whole start of another bzip2 stream.
  void check_nothing_is_left() {
    if (SKERRY_LOADED(archive_filter_bytes)(archive_.get(), -1) == supplied_ &&
        packed_.peek(1).empty())
      return;
    fail("the bzip2 data is cut short or corrupt: other bytes follow its last whole stream");
  }

  void enable_kind() {
    archive* const reader = archive_.get();
    if (kind_ == "tar") return check(SKERRY_LOADED(archive_read_support_format_tar)(reader));
    if (kind_ == "zip")
      return check(SKERRY_LOADED(archive_read_support_format_zip_streamable)(reader));
    const int status = kind_ == "xz" ? SKERRY_LOADED(archive_read_support_filter_xz)(reader)
                                     : SKERRY_LOADED(archive_read_support_filter_bzip2)(reader);
    if (status != ARCHIVE_OK) fail("this libarchive cannot read " + kind_ + "; unpack the file");
    SKERRY_LOADED(archive_read_support_format_raw)(reader);
    SKERRY_LOADED(archive_read_support_format_empty)(reader);
  }

  // No exception may cross libarchive's frames, so one from below is held for `check`.
  static la_ssize_t supply(archive* /*reader*/, void* context, const void** block) {
    auto& self = *static_cast<libarchive_source*>(context);
    try {
      const std::string_view bytes = self.packed_.peek(supplied_block_bytes);
      self.packed_.skip(bytes.size());
      self.supplied_ += std::ssize(bytes);
      *block = bytes.data();
      return std::ssize(bytes);
    } catch (...) {
      self.failure_below_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  void check(la_ssize_t status) const {
    if (failure_below_) std::rethrow_exception(failure_below_);
    if (status >= 0) return;
    const char* reason = SKERRY_LOADED(archive_error_string)(archive_.get());
    if (reason != nullptr && std::string_view(reason).starts_with("Unsupported ZIP compression")) {
      fail(fmt::format(
          "the zip archive is packed by {}, which Skerry does not read; unpack it first",
          contains(reason, "deflation-64") ? "Deflate64" : "a method"));
    }
    fail(fmt::format("the {} data is cut short or corrupt{}", kind_,
                     reason ? ": " + escaped(reason) : ""));
  }

  byte_stream packed_;
  std::string file_;
  std::string kind_;
  std::int64_t supplied_ = 0;
  // Of the member at hand.
  bool is_encrypted_ = false;
  std::exception_ptr failure_below_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{nullptr, nullptr};
};

enum class member_role : std::uint8_t { companion, data, main };

// SuiteSparse keeps NAME/NAME.mtx beside NAME/NAME_b.mtx and the like; KONECT keeps out.NAME beside
// meta.NAME, ent.NAME and a README.
member_role role_of(const std::filesystem::path& member) {
  constexpr std::array companion_starts{".",     "readme", "license", "licence",
                                        "meta.", "ent.",   "rel."};
  const std::string name = lower_case(member.filename().string());
  const std::string folder = lower_case(member.parent_path().filename().string());
  if (name == folder + ".mtx" || name.starts_with("out.")) return member_role::main;
  const bool companion =
      std::ranges::any_of(companion_starts, [&](auto start) { return name.starts_with(start); }) ||
      name.ends_with(".html") || name.ends_with(".md") || name.ends_with(".pdf");
  if (companion) return member_role::companion;
  const bool beside_matrix = !folder.empty() && name.starts_with(folder + "_") &&
                             (name.ends_with(".mtx") || name.ends_with(".txt"));
  return beside_matrix ? member_role::companion : member_role::data;
}

// A pipe cannot be read twice, so the first member that may hold the data is read, and the choice
// is confirmed at its end: no later member may have as good a claim.
class member_source final : public libarchive_source {
 public:
  using libarchive_source::libarchive_source;

  std::string choose_member() {
    while (const auto member = next_listed()) {
      role_ = role_of(*member);
      has_arrays_ = starts_sparse_matrix(*member);
      if (role_ != member_role::companion) return *member;
    }
    refuse_choice();
  }

  std::size_t read_some(std::span<char> into) override {
    const std::size_t count = libarchive_source::read_some(into);
    if (count > 0 || has_arrays_) return count;
    bool rival = false;
    while (const auto member = next_listed()) {
      if (starts_sparse_matrix(*member))
        fail(
            "it has the arrays of a sparse matrix, but not in SciPy's order; save the matrix with "
            "scipy.sparse.save_npz");
      rival = rival || role_of(*member) >= role_;
    }
    if (rival) refuse_choice();
    finish_outer_layers();
    return 0;
  }

  std::optional<std::string> next_array() override {
    auto member = next_member();
    if (!member) finish_outer_layers();
    return member;
  }

 private:
  std::optional<std::string> next_listed() {
    auto member = next_member();
    if (member && ++members_ <= most_members_listed) {
      listing_ += (members_ > 1 ? ", " : "") + quote(*member);
    }
    return member;
  }

  [[noreturn]] void refuse_choice() const {
    if (members_ == 0) fail("the archive holds no file");
    const std::string rest = members_ > most_members_listed
                                 ? fmt::format(" and {} more", members_ - most_members_listed)
                                 : "";
    fail(fmt::format("the archive has no clear main member; unpack it and name one of {}{}",
                     listing_, rest));
  }

  member_role role_ = member_role::companion;
  bool has_arrays_ = false;
  std::size_t members_ = 0;
  std::string listing_;
};

}  // namespace

std::unique_ptr<byte_source> open_compressed(byte_stream packed, const std::string& file,
                                             const std::string& kind) {
  auto source = std::make_unique<libarchive_source>(std::move(packed), file, kind);
  if (!source->next_member()) throw input_error(file, 0, "the " + kind + " stream holds no data");
  return source;
}

std::unique_ptr<byte_source> open_archive(byte_stream packed, const std::string& file,
                                          const std::string& kind, std::string& member) {
  auto source = std::make_unique<member_source>(std::move(packed), file, kind);
  member = source->choose_member();
  return source;
}

}  // namespace skerry::detail
