#include "graphs/record_parser.hpp"

#include "graphs/records.hpp"

#include <fmt/core.h>

#include <utility>

namespace skerry::detail {
namespace {

chunk padded(std::string& text) {
  text.append(chunk_padding, '\0');
  return {.text = {text.data(), text.size() - chunk_padding}};
}

}  // namespace

void record_parser::place(const chunk& piece) {
  if (open_.text.empty()) return settle(piece);
  const bool closes = closes_open_record(piece);
  open_.text += piece.text;
  if (!closes) {
    if (open_.text.size() > max_line_bytes) content_.fail(open_.line, quote_too_long);
    return discard();
  }
  joined_ = std::exchange(open_.text, {});
  chunk whole = padded(joined_);
  whole.unterminated = piece.unterminated;
  whole.first_line = open_.line;
  whole.lines = piece.first_line + piece.lines - open_.line;
  parse(whole);
  settle(whole);
}

// A short stand-in for the open record keeps the cost linear, however many chunks it spans.
bool record_parser::closes_open_record(const chunk& piece) {
  joined_ = fmt::format("\"\"{}\"\n{}", separator_, piece.text);
  const chunk stand_in = padded(joined_);
  record row;
  split_record(stand_in.begin(), stand_in.end(), separator_, 0, row);
  return row.end != record_end::open;
}

void record_parser::settle(const chunk& piece) {
  if (const char* const start = accept(piece)) {
    open_ = {std::string(start, piece.end()), piece.line_of(start)};
  }
}

}  // namespace skerry::detail
