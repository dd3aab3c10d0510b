// Arrow's C interface, by which tables pass between libraries that share no code. The layout of
// these structures and the guards around them are fixed by the Arrow specification.
#pragma once

#include <cstdint>
#include <functional>

// NOLINTBEGIN(readability-identifier-naming, modernize-macro-to-enum)
extern "C" {

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

#endif
}
// NOLINTEND(readability-identifier-naming, modernize-macro-to-enum)

namespace skerry {

/// A table that is in no file. Each call fills in a stream of all its rows, which Skerry releases.
/// A job that reads its input twice calls it twice, so it must throw if it cannot start again.
using arrow_table = std::function<void(ArrowArrayStream*)>;

/// The type of a column in a Parquet, Arrow or JSON table.
struct column_type {
  enum class kind : std::uint8_t {
    /// That of a column in CSV, or of one that holds only nulls.
    unknown,
    signed_integer,
    unsigned_integer,
    real,
    decimal,
    text,
    binary,
    fixed_binary,
    uuid,
    boolean,
    /// A date, a time or a duration.
    time,
    /// Lists, maps, structures and whatever else is no single value.
    nested,
  };

  kind is = kind::unknown;
  /// The width of a value, if all have the same.
  int bytes = 0;
  /// The digits of a decimal, and how many of them follow its point.
  int precision = 0;
  int scale = 0;

  friend bool operator==(const column_type&, const column_type&) = default;

  [[nodiscard]] constexpr bool is_integer() const {
    return is == kind::signed_integer || is == kind::unsigned_integer;
  }
  [[nodiscard]] constexpr bool is_number() const {
    return is_integer() || is == kind::real || is == kind::decimal;
  }
};

namespace detail {

inline constexpr column_type int64_type{column_type::kind::signed_integer, 8};
inline constexpr column_type uint64_type{column_type::kind::unsigned_integer, 8};
inline constexpr column_type double_type{column_type::kind::real, 8};
inline constexpr column_type text_type{column_type::kind::text};

// The type that is likeliest to hold the values of both.
constexpr column_type common_type(column_type a, column_type b) {
  using enum column_type::kind;
  if (a.is == unknown || b.is == unknown) return a.is == unknown ? b : a;
  if (a == b) return a;
  if (!a.is_number() || !b.is_number()) return text_type;
  if (a.is == b.is) return a.bytes + a.precision >= b.bytes + b.precision ? a : b;
  return a.is == real || b.is == real ? double_type : int64_type;
}

}  // namespace detail
}  // namespace skerry
