// Floating-point numbers in text.
#pragma once

#include "text/warnings.hpp"

#include <concepts>
#include <string_view>

namespace skerry::detail {

template <std::floating_point Real>
inline constexpr std::string_view precision_name = std::same_as<Real, float> ? "f32" : "f64";

// Whether a line, or what is left of one, is blank or a comment.
bool holds_no_data(std::string_view line);

// The number that all of `token` spells, in C's or Fortran's manner, or `inf` or `nan`. One too
// small for `Real` becomes zero and is noted in `underflows`. Throws `text_fault`.
template <std::floating_point Real>
Real read_real(std::string_view token, chunk_tally& underflows);

void warn_of_underflows(const read_options& options, const input& content,
                        const file_tally& underflows);

}  // namespace skerry::detail
