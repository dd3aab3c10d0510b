// Parses chunks of a table whose records may hold line breaks inside quotes.
#pragma once

#include "text/pipeline.hpp"

#include <cstdint>
#include <string>

namespace skerry::detail {

// The record that is still inside quotes after the chunks placed so far, if any, and its first
// line.
struct open_record {
  std::string text;
  std::int64_t line = 0;

  void refuse_at_end(const input& content) const {
    if (!text.empty()) content.fail(line, "a quote is never closed");
  }
};

// Each chunk is parsed on the guess that it starts outside quotes. Placing it tells: if the guess
// was wrong, it is parsed again behind the record that was left open. So `parse` must not throw for
// bad text, but keep the fault for `accept`.
class record_parser : public chunk_parser {
 public:
  // The parsers of a file share `open`.
  record_parser(const input& content, char separator, open_record& open)
      : content_(content), separator_(separator), open_(open) {}

  void place(const chunk& piece) final;

 private:
  // What was last parsed stands. Returns the start of the record that it leaves open, or null.
  virtual const char* accept(const chunk& piece) = 0;
  // What was last parsed lies wholly inside quotes.
  virtual void discard() = 0;

  bool closes_open_record(const chunk& piece);
  void settle(const chunk& piece);

  const input& content_;
  char separator_;
  open_record& open_;
  std::string joined_;
};

}  // namespace skerry::detail
