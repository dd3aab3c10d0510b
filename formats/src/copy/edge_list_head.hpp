// What stands above the edges in the copy of an edge list.
#pragma once

#include "copy/copy_job.hpp"
#include "edges/dialect.hpp"

#include <cstdint>
#include <optional>
#include <string>

namespace skerry::detail {

// It has the original's `sep=` line, comments and header, and none of its titles.
class edge_list_head {
 public:
  edge_list_head(const copy_job& job, dialect form);

  // Whether it cannot be written until the edges are counted.
  [[nodiscard]] bool states_counts() const { return form_.stated.size || form_.stated.edges; }
  // Tells what the whole of the first file turned out to be.
  void settle(const graph_file_summary& summary) { declared_ = summary.declared.plain.count; }

  // A form is inferred from the first edges, and the copy's may suggest another. This reads a draft
  // that starts with `sample`, and adds quotes, a plain header or a `sep=` line if it takes that to
  // read it rightly. Returns the first edge, if a reader would hold it as a possible size line.
  std::optional<size_line> fit_to(const kept_text& sample);

  // Quotes the first field of the records that start with a comment mark, if the copy's form would
  // make comments of them. Returns nothing if they can stay as they are.
  [[nodiscard]] std::optional<std::string> with_marks_quoted(const kept_text& kept) const;

  // With no `edges`, the lines that state counts are left out.
  [[nodiscard]] std::string text(std::optional<std::int64_t> edges) const;

 private:
  struct additions {
    // How many a plain header has; 0 for none.
    std::size_t names = 0;
    bool separator = false;
    bool quotes = false;
    // Whether those are also put around words, which among few of them could pass for a summary.
    bool words = false;
  };

  [[nodiscard]] std::optional<dialect> read_draft(const kept_text& sample) const;
  [[nodiscard]] std::string plain_header() const;
  [[nodiscard]] std::string size_comment(const size_line& size, std::int64_t edges) const;
  [[nodiscard]] std::string comment(const numbered_line& original,
                                    std::optional<std::int64_t> edges) const;

  const copy_job& job_;
  dialect form_;
  file_top top_;
  std::int64_t declared_ = 0;
  additions added_;
};

}  // namespace skerry::detail
