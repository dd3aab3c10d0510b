// Streams one column of numbers, and perhaps a second of weights, from a table or a `.npy` array.
#pragma once

#include <skerry/formats/read_options.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace skerry::detail {

struct opened_file;
struct npy_header;

// What is left unset is inferred from the head of the file.
struct column_read_options : read_options {
  // Each a name, or a number counted from 1.
  std::string column;
  std::optional<std::string> weights;
  // As for an edge list.
  std::optional<char> separator;
  std::optional<bool> header;
  std::int64_t skip = 0;
};

// Called by one thread at a time, not always the same, in file order. A missing value is NaN.
// `weights` is empty unless they were asked for.
using number_consumer =
    std::function<void(std::span<const double> values, std::span<const double> weights)>;

class column_file {
 public:
  // Opens `path`, or standard input for `-`.
  column_file(const std::string& path, column_read_options options);
  ~column_file();

  // Whether the numbers are stored as `float`.
  [[nodiscard]] bool holds_floats() const;
  // Call it once. Returns the column's name, which is empty if it has none. Numbers may have been
  // delivered before an error.
  std::string stream(const number_consumer& consume);

 private:
  column_read_options options_;
  std::unique_ptr<opened_file> file_;
  // Null for a table.
  std::unique_ptr<npy_header> array_;
};

}  // namespace skerry::detail
