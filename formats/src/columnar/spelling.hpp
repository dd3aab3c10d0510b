// Typed values as text, and back. No two values of a type are spelled alike, so an id of any type
// can go through the vertex table as text and come out as it went in.
#pragma once

#include <skerry/formats/arrow.hpp>

#include <string>
#include <string_view>

namespace skerry::detail {

// A whole number has only digits if it is surely exact, and an exponent if it may have been
// rounded.
std::string spell_real(double value);
std::string spell_real(float value);

// `bytes` are a little-endian number in two's complement.
std::string spell_decimal(std::string_view bytes, int scale);

// As ISO 8601 writes it. `format` is Arrow's, such as `tsu:UTC`.
std::string spell_time(std::int64_t count, std::string_view format);

// Sixteen fixed bytes are spelled as a UUID, and other bytes in hex after `\x`. Binary values that
// are plain text stay so, as older programs store text that way.
void spell_bytes(std::string_view bytes, const column_type& type, std::string& text);

// These append the value that `text` spells, and return false if it spells none of that type.
bool append_decimal(std::string_view text, const column_type& type, std::string& bytes);
bool append_bytes(std::string_view text, const column_type& type, std::string& bytes);

bool is_utf8(std::string_view text);

// In quotes, with the escapes that JSON requires.
std::string json_string(std::string_view text);

// The same, unless it `is_bare`. JSON has no NaN or infinity, which become null and text.
std::string json_value(std::string_view text, bool is_bare);

}  // namespace skerry::detail
