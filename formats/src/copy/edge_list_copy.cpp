// Copies the records of edge lists.
#include "copy/edge_list_head.hpp"
#include "output/scratch_file.hpp"
#include "strings/lines.hpp"

#include <optional>

namespace skerry::detail {
namespace {

// More than a form is inferred from.
constexpr std::size_t sample_bytes = std::size_t{128} << 10;
constexpr std::int64_t sample_edges = 32;

// Holds the first records back until the head is fitted to them. The rest go straight to the
// output, unless what comes before them depends on their number.
class list_writer {
 public:
  list_writer(const copy_job& job, const dialect& form) : out_(job.out), head_(job, form) {}

  edge_list_head& head() { return head_; }

  void add(const kept_text& kept) {
    edges_ += kept.edges;
    if (started_) return write(kept, out_);
    if (rest_) return write(kept, *rest_);
    sample_.text += kept.all();
    sample_.edges = edges_;
    sample_.may_have_marks = sample_.may_have_marks || kept.may_have_marks;
    if (sample_.text.size() < sample_bytes || edges_ < sample_edges) return;
    held_ = head_.fit_to(sample_);
    if (held_ || head_.states_counts()) {
      rest_.emplace();
    } else {
      start();
    }
  }

  std::int64_t finish() {
    if (started_) return edges_;
    if (!rest_) held_ = head_.fit_to(sample_);
    start();
    if (rest_) rest_->append_to(out_);
    return edges_;
  }

 private:
  void write(const kept_text& kept, auto& file) const {
    const auto quoted = head_.with_marks_quoted(kept);
    file.write(quoted ? std::string_view(*quoted) : kept.all());
  }

  void start() {
    // A first edge that happens to count the others would be lost as a size line. With a point in
    // its third field, it cannot be one.
    if (held_ && (held_->counts[0] == edges_ - 1 || held_->counts[2] == edges_ - 1)) {
      std::string& text = sample_.text;
      text.insert(text.find_last_of("0123456789", find_line_end(text)) + 1, ".0");
    }
    out_.write(head_.text(edges_));
    write(sample_, out_);
    started_ = true;
  }

  output_file& out_;
  edge_list_head head_;
  kept_text sample_{.text = "", .may_have_marks = false};
  std::optional<size_line> held_;
  std::optional<scratch_file> rest_;
  std::int64_t edges_ = 0;
  bool started_ = false;
};

// A held line comes first, but it takes a read of the whole file to know whether it is an edge.
void copy_held_line(const copy_job& job, const spooled_file& file, std::int64_t line,
                    list_writer& writer) {
  const file_top top =
      job.top_of(file, [&](const numbered_line& each) { return each.line == line; });
  read_again(file, job.options, [&](graph_format /*format*/, line_reader& lines) {
    stream_edge_list(lines, job.options, [&](const id_batch& batch) {
      const std::string_view record = top.lines.back().text;
      if (batch.first_edge < 0) writer.add(keep_records(job, batch, {&record, 1}));
    });
  });
}

// Each thread searches its own lines, as the writer takes them one at a time.
kept_text searched_for_marks(kept_text kept) {
  kept.may_have_marks = contains(kept.all(), '#') || contains(kept.all(), '%');
  return kept;
}

void copy_records(const copy_job& job, const spooled_file& file, line_reader& lines,
                  const dialect& form, list_writer& writer) {
  if (const auto held = form.stated.held_line()) copy_held_line(job, file, held->line, writer);
  text_sequence sequence([&](const kept_text& kept) { writer.add(kept); });
  graph_read_options options = job.options;
  if (job.plain) {
    options.offload = job.plain([&](std::string_view chunk, std::int64_t first, std::int64_t count,
                                    const auto& choose) {
      sequence.add(first, count, [&] { return searched_for_marks(keep_lines(chunk, choose())); });
    });
  }
  const graph_file_summary summary =
      stream_edge_records(lines, form, options, [&](const id_batch& batch, auto records) {
        if (records.empty()) return;
        sequence.add(batch.first_edge, std::ssize(records),
                     [&] { return searched_for_marks(keep_records(job, batch, records)); });
      });
  if (&file == job.files.front()) writer.head().settle(summary);
}

// Each row that keeps a neighbour, without the others.
kept_text keep_neighbours(std::span<const std::uint8_t> keep,
                          std::span<const std::string_view> records) {
  kept_text kept;
  for (std::size_t i = 0; i < keep.size();) {
    const std::string_view row = records[2 * i];
    const std::size_t row_start = kept.text.size();
    const std::int64_t before = kept.edges;
    kept.text.append(row.begin(), records[2 * i + 1].begin());
    for (; i < keep.size() && records[2 * i].begin() == row.begin(); ++i) {
      if (keep[i] == 0) continue;
      kept.text += records[2 * i + 1];
      ++kept.edges;
    }
    kept.text.append(records[2 * i - 1].end(), row.end());
    if (kept.edges == before) kept.text.resize(row_start);
  }
  return kept;
}

}  // namespace

std::int64_t copy_edge_list(const copy_job& job) {
  std::optional<list_writer> writer;
  for (const spooled_file* file : job.files) {
    read_again(*file, job.options, [&](graph_format /*format*/, line_reader& lines) {
      const dialect form = infer_dialect(lines, job.options);
      copy_records(job, *file, lines, form, writer ? *writer : writer.emplace(job, form));
    });
  }
  return writer ? writer->finish() : 0;
}

std::int64_t copy_neighbour_lists(const copy_job& job, graph_format format) {
  std::int64_t edges = 0;
  job.for_each_file([&](line_reader& lines) {
    text_sequence sequence([&](const kept_text& kept) {
      job.out.write(kept.text);
      edges += kept.edges;
    });
    stream_neighbour_records(format, lines, job.options, [&](const id_batch& batch, auto records) {
      if (!records.empty())
        sequence.add(batch.first_edge, std::ssize(records) / 2,
                     [&] { return keep_neighbours(job.choose(batch), records); });
    });
  });
  return edges;
}

}  // namespace skerry::detail
