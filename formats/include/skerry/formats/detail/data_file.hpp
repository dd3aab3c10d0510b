// A file that may hold a graph or a matrix, for programs that take either. It is opened once, so it
// may be a pipe.
#pragma once

#include <skerry/formats/detail/graph_stream.hpp>
#include <skerry/formats/detail/matrix_files.hpp>

#include <memory>

namespace skerry::detail {

class data_file {
 public:
  // Reads as far as it takes to tell the format.
  data_file(const std::string& path, const graph_read_options& options);
  data_file(std::unique_ptr<opened_file> file, graph_read_options options);
  data_file(data_file&&) noexcept;
  data_file& operator=(data_file&&) noexcept;
  ~data_file();

  // The name for messages.
  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] graph_format format() const { return format_; }
  // Whether it is Matrix Market, `.npy`, or text that starts with one number alone on a line.
  [[nodiscard]] bool holds_matrix() const;

  // Either of these reads the rest.
  graph_file_summary stream_graph(const batch_consumer& consume) &&;
  matrix_file as_matrix(const read_options& options) &&;

 private:
  graph_read_options options_;
  std::unique_ptr<opened_file> file_;
  graph_format format_;
};

}  // namespace skerry::detail
