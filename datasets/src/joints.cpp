#include "joints.hpp"

#include "random.hpp"

#include <algorithm>
#include <string_view>

namespace skerry::datasets {
namespace {

struct joint_kind {
  // A letter for each row: it holds a Distance, a Translation or a Rotation.
  std::string_view rows;
  int bodies;
};

// Each is as likely as any other.
constexpr auto kinds = std::to_array<joint_kind>({
    {"D", 2},       // A rod.
    {"R", 2},       // A pair of gears.
    {"TT", 2},      // A point on a line.
    {"TTT", 2},     // A ball and socket.
    {"TTTR", 2},    // A universal joint.
    {"TTRR", 2},    // A sleeve on a shaft.
    {"TTTRR", 2},   // A hinge.
    {"TTRRR", 2},   // A slider.
    {"TTTRRR", 2},  // A weld.
    {"TTT", 1},     // A ball and socket on the ground.
    {"TTTRR", 1},   // A hinge on the ground.
    {"R", 3},       // A differential.
});

constexpr unsigned every_freedom = 0b111'111;
constexpr unsigned rotations = 0b111'000;
constexpr unsigned first_rotation = 0b001'000;

// A force along one of a body's own axes has no torque about that axis.
unsigned freedoms_of(char letter, int axis, bool along_body_axes) {
  if (letter == 'R') return rotations;
  if (letter == 'T' && along_body_axes) return every_freedom & ~(first_rotation << axis);
  return every_freedom;
}

}  // namespace

std::vector<joint_row> generate_joints(std::int64_t rows, index_t first_free, index_t bodies,
                                       std::uint64_t seed) {
  // How far apart the numbers of two joined bodies may be.
  constexpr index_t reach = 64;
  const random_stream draws(seed, purpose::joints);
  std::uint64_t position = 0;
  const auto below = [&](std::int64_t limit) {
    return static_cast<index_t>(draws.below(position++, limit));
  };

  std::vector<joint_row> result;
  while (std::ssize(result) < rows) {
    const joint_kind& kind = kinds[below(kinds.size())];
    const std::size_t first_row = result.size();
    result.resize(first_row + kind.rows.size());
    index_t body = first_free + below(bodies - first_free);
    for (int end = kind.bodies - 1; end >= 0; --end) {
      const bool along_body_axes = below(2) == 0;
      for (int row = 0; row < std::ssize(kind.rows); ++row) {
        result[first_row + row].ends[end] = {body,
                                             freedoms_of(kind.rows[row], row, along_body_axes)};
      }
      if (body == 0) break;
      body -= 1 + below(std::min(body, reach));
    }
  }
  result.resize(rows);
  return result;
}

}  // namespace skerry::datasets
