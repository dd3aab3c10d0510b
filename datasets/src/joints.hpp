// The joints of a contact system: constraints whose rows, unlike a contact's, differ in shape.
#pragma once

#include <skerry/types.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace skerry::datasets {

// What a row holds of one body.
struct joint_end {
  index_t body = 0;
  // Bit k is set when the row has an entry for the body's freedom k.
  unsigned freedoms = 0;
};

struct joint_row {
  // By ascending body. An end with no freedoms is not in use.
  std::array<joint_end, 3> ends;

  [[nodiscard]] int entries() const {
    int sum = 0;
    for (const joint_end& end : ends) sum += std::popcount(end.freedoms);
    return sum;
  }
};

// So many rows, of joints that each hold a free body: one numbered from `first_free` up to
// `bodies`. The last joint is cut short to fit.
std::vector<joint_row> generate_joints(std::int64_t rows, index_t first_free, index_t bodies,
                                       std::uint64_t seed);

}  // namespace skerry::datasets
