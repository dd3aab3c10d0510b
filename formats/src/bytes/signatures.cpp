#include "bytes/signatures.hpp"

#include "strings/lines.hpp"
#include "strings/tokens.hpp"

#include <skerry/error.hpp>

#include <algorithm>
#include <array>

namespace skerry::detail {
namespace {

using namespace std::string_view_literals;

struct signature {
  std::string_view bytes;
  std::string_view meaning;
  std::size_t offset = 0;
};

constexpr std::array packings{
    signature{"\x1f\x8b", "gzip"},
    signature{"\x28\xb5\x2f\xfd", "zstd"},
    signature{"\x50\x2a\x4d\x18", "zstd"},  // the skippable frame with which pzstd starts
    signature{"\xfd\x37zXZ\0"sv, "xz"},
    signature{"1AY&SY", "bzip2", 4},
    signature{"PK\3\4", "zip"},
    signature{"ustar\0"sv, "tar", 257},
    signature{"ustar  \0"sv, "tar", 257},
};

constexpr std::string_view parquet_signature = "PAR1\x15";
constexpr std::string_view arrow_signature = "ARROW1\0"sv;

constexpr std::string_view workbook = "this is a spreadsheet workbook; save the sheet as CSV";
constexpr std::string_view utf16 = "the file is UTF-16; save it as UTF-8";
constexpr std::string_view utf32 = "the file is UTF-32; save it as UTF-8";

constexpr std::array foreign_files{
    signature{"\xff\xfe\0\0"sv, utf32},
    signature{"\0\0\xfe\xff"sv, utf32},
    signature{"\xff\xfe", utf16},
    signature{"\xfe\xff", utf16},
    signature{"\xd0\xcf\x11\xe0", workbook},
    signature{parquet_signature, "this is a Parquet table; export it as Matrix Market or .npy"},
    signature{arrow_signature, "this is an Arrow table; export it as Matrix Market or .npy"},
    signature{"PARE\x1C", "this Parquet file is encrypted; decrypt it first"},
    signature{"ORC\x11", "this is an ORC file; export it as Parquet"},
    signature{"Obj\1", "this is an Avro file; export it as Parquet"},
    signature{"\x89HDF", "this is an HDF5 file; export it as CSV or Matrix Market"},
    signature{"MATLAB 5.0 MAT", "this is a MATLAB file; use its Matrix Market form"},
    signature{"MATLAB 7.3 MAT", "this is a MATLAB file; use its Matrix Market form"},
    signature{"SQLite format 3\0"sv, "this is an SQLite database; export the table as CSV"},
    signature{"7z\xbc\xaf", "this is a 7-Zip archive; unpack it first"},
    signature{"Rar!\x1a", "this is a RAR archive; unpack it first"},
    signature{"\x04\x22\x4d\x18", "this is an LZ4 stream; unpack it first"},
    signature{"\x89SKRLE", "this is an RLE file; unpack it first, with rle decode"},
    signature{"%PDF-", "this is a PDF document, not data"},
    signature{"{\\rtf", "this is rich text; save it as plain text"},
    signature{"version https://git-lfs", "this is a Git LFS pointer; fetch it with git lfs pull"},
};

std::string_view match(std::span<const signature> signatures, std::string_view head) {
  for (const auto& [bytes, meaning, offset] : signatures) {
    if (head.size() > offset && head.substr(offset).starts_with(bytes)) return meaning;
  }
  return {};
}

bool is_workbook(std::string_view head) {
  constexpr std::array parts{"[Content_Types].xml", "_rels/.rels", "docProps/", "xl/work",
                             "opendocument.spreadsheet"};
  return head.starts_with("PK\3\4") &&
         std::ranges::any_of(parts, [&](auto part) { return contains(head, part); });
}

// Without a mark, UTF-16 shows as ASCII with a zero in every other byte.
bool is_unmarked_utf16(std::string_view head) {
  return head.size() >= 4 && (head[0] == 0) != (head[1] == 0) && (head[0] == 0) == (head[2] == 0) &&
         (head[1] == 0) == (head[3] == 0);
}

bool is_web_page(std::string_view head) {
  const std::string text = lower_case(head);
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  return start != std::string::npos && text[start] == '<' &&
         (contains(text, "<!doctype html") || contains(text, "<html") || contains(text, "<body"));
}

// The third line starts with a type such as RUA, and the fourth with a Fortran format.
bool is_harwell_boeing(std::string_view head) {
  take_line(head);
  take_line(head);
  std::string_view third = take_line(head);
  const std::string type = lower_case(take_word(third));
  return type.size() == 3 && contains("rcpiq", type[0]) && contains("suhzr", type[1]) &&
         contains("ae", type[2]) && is_digits(take_word(third)) &&
         trimmed(take_line(head)).starts_with('(');
}

std::string_view foreign_cause(std::string_view head) {
  if (const auto cause = match(foreign_files, head); !cause.empty()) return cause;
  if (is_workbook(head)) return workbook;
  if (is_unmarked_utf16(head)) return utf16;

  if (is_web_page(head)) return "this is an HTML page, not data; the download may have failed";
  if (is_harwell_boeing(head)) {
    return "this looks like Harwell-Boeing, not Matrix Market; use the matrix's .mtx form";
  }
  return {};
}

}  // namespace

std::string packing_of(std::string_view head) {
  return is_workbook(head) ? "" : std::string(match(packings, head));
}

bool starts_sparse_matrix(std::string_view member) {
  return is_one_of(member, {"indices.npy", "indptr.npy", "offsets.npy", "row.npy", "col.npy",
                            "coords.npy", "format.npy", "shape.npy"});
}

content_kind kind_of_content(std::string_view head) {
  if (head.starts_with(npy_signature)) return content_kind::npy;
  if (head.starts_with(parquet_signature)) return content_kind::parquet;
  if (head.starts_with(arrow_signature)) return content_kind::arrow_file;
  if (head.starts_with("\xFF\xFF\xFF\xFF")) return content_kind::arrow_stream;
  head.remove_prefix(std::min(head.find_first_not_of(" \t\r\n"), head.size()));
  const bool starts_object = head.starts_with('{') && trimmed(head.substr(1)).starts_with('"');
  return starts_object ? content_kind::json_lines : content_kind::text;
}

void refuse_foreign_content(std::string_view head, const std::string& file) {
  if (head.starts_with(npy_signature)) return;
  if (const auto cause = foreign_cause(head); !cause.empty()) {
    throw input_error(file, 1, std::string(cause));
  }
  if (const std::size_t zero = head.find('\0'); zero != std::string_view::npos) {
    throw input_error(file, 1 + count_line_ends(head.substr(0, zero)),
                      "found a zero byte: the file is binary or damaged, not text");
  }
}

}  // namespace skerry::detail
