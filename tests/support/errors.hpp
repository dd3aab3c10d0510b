// Matches a call that is refused as bad input:  EXPECT_THAT([&] { ... }, is_refused("a phrase")).
#pragma once

#include <skerry/error.hpp>

#include <gmock/gmock.h>

#include <string>

namespace skerry::test {

inline auto is_refused(const std::string& phrase) {
  return testing::ThrowsMessage<input_error>(testing::HasSubstr(phrase));
}

}  // namespace skerry::test
