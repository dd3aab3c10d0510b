#include <skerry/formats/detail/node_file.hpp>

#include "bytes/signatures.hpp"
#include "graphs/header.hpp"
#include "labels/id_rows.hpp"
#include "labels/node_layout.hpp"
#include "text/opened_file.hpp"
#include "text/tokens.hpp"

namespace skerry::detail {
namespace {

class node_parser final : public id_row_parser {
 public:
  node_parser(id_table& table, const node_layout& layout)
      : id_row_parser(table), layout_(layout), sided_(table.rules.sided) {}

 private:
  const char* read_row(const char* at) override {
    // As in edge lists, a mark is left over from joining files.
    if (std::string_view(at, utf8_mark.size()) == utf8_mark) at += utf8_mark.size();
    const bool is_marked = is_comment_mark(*skip_blanks(at));
    if (is_marked) {
      const std::string_view line(at, find_line_end({at, piece().end()}));
      if (is_comment(line)) return past_line_end(at + line.size());
    }
    if (!split(at, layout_.column + 1)) return nullptr;
    if (row().width == 0) return row().next;
    if (trimmed(row_text()) == layout_.header) {
      note(remark::repeated_header, row_text());
    } else {
      if (is_marked) note(remark::marked_id, row()[0].text);
      add_node(row()[layout_.column]);
    }
    return row().next;
  }

  // A quote in a comment opens nothing, so the line is split within its own bounds.
  bool is_comment(std::string_view line) {
    split_record(&line.front(), past_line_end(std::to_address(line.end())), layout_.separator,
                 layout_.width + 1, marked_);
    const bool is_joined = is_joined_mark(trimmed(line));
    const bool is_prose = !layout_.has_spaced_ids && contains(marked_[0].text, ' ');
    const bool has_data_shape =
        layout_.width == 1 ? is_joined
                           : marked_.fields.size() == layout_.width ||
                                 (marked_.end == record_end::open && marked_.fields.size() > 1);
    if (!has_data_shape || (!is_joined && is_prose)) return true;
    if (is_joined && !is_prose && layout_.mostly_text) return false;
    note(remark::comment_like_id, marked_[0].text);
    return true;
  }

  void add_node(const field& written) {
    const held_id id = read(written);
    add_edge(id, id);
    count_row();
    const std::string_view text = written.text;
    if (sided_ && id.side == id_side::plain) note(remark::no_side, text);
    if (id.kind != id_kind::text) return;
    if (!layout_.mostly_text && !is_numeric(text)) {
      note(remark::text_among_numbers, text);
    } else if (layout_.width > 1 && is_one_of(text, {"Total", "TOTAL", "Grand Total"})) {
      note(remark::total, text);
    }
    if (row().width > layout_.width) note(remark::extra_fields, text);
    if (written.quoted) {
      if (trimmed(text) != text) note(remark::padded_id, text);
    } else if (layout_.width == 1 && (contains(text, ',') || contains(text, ';'))) {
      note(remark::separator_in_id, text);
    }
  }

  const node_layout& layout_;
  bool sided_;
  record marked_;
};

}  // namespace

std::int64_t stream_nodes(const std::string& path, const read_options& options, id_rules rules,
                          const batch_consumer& consume, const file_share& share) {
  opened_file file(path);
  file.content.set_share(share);
  return with_decompression_check(file.content, [&] {
    const node_layout layout = infer_node_layout(file.lines, rules);
    id_table table{file.content, consume, layout.separator, rules};
    parse_rows<node_parser>(file.lines, options, table, layout);
    for (const read_warning& each : layout.warnings) {
      warn(options, file.content, each.line, each.message);
    }
    table.report_remarks(options);
    if (table.rows == 0) warn(options, file.content, 0, "the file has no ids");
    return table.rows;
  });
}

}  // namespace skerry::detail
