#include "contacts.hpp"

#include "backend/cpu_loops.hpp"
#include "csr_rows.hpp"
#include "densities.hpp"
#include "joints.hpp"
#include "random.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <vector>

namespace skerry::datasets {
namespace {

using vector3 = std::array<double, 3>;

vector3 operator-(const vector3& a, const vector3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

vector3 operator*(double factor, const vector3& v) {
  return {factor * v[0], factor * v[1], factor * v[2]};
}

vector3 cross(const vector3& a, const vector3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double length(const vector3& v) { return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

vector3 unit(const vector3& v) { return (1 / length(v)) * v; }

// A face-centred cubic pile of unit spacing, numbered along x, then y, then z. Its layers are
// square, and each odd one sits in the hollows of the one below. The bottom layer is the floor.
class lattice {
 public:
  // Two in a site's own layer and four in the next.
  static constexpr int later_neighbours = 6;
  static constexpr std::int64_t none = -1;

  explicit lattice(std::int64_t sites) : sites_(sites) {
    while ((width_ + 1) * (width_ + 1) * (width_ + 1) <= sites) ++width_;
  }

  [[nodiscard]] std::int64_t sites() const { return sites_; }
  [[nodiscard]] std::int64_t floor_sites() const { return width_ * width_; }
  [[nodiscard]] bool on_floor(std::int64_t site) const { return site < floor_sites(); }

  [[nodiscard]] vector3 position(std::int64_t site) const {
    const auto [x, y, z] = cell(site);
    const double shift = z % 2 == 1 ? 0.5 : 0;
    return {static_cast<double>(x) + shift, static_cast<double>(y) + shift,
            static_cast<double>(z) / std::numbers::sqrt2};
  }

  // The nearest sites with higher numbers, ascending; `none` for those outside the pile.
  [[nodiscard]] std::array<std::int64_t, later_neighbours> neighbours(std::int64_t site) const {
    const auto [x, y, z] = cell(site);
    const std::int64_t left = x + z % 2 - 1;
    const std::int64_t front = y + z % 2 - 1;
    return {site_at(x + 1, y, z),
            site_at(x, y + 1, z),
            site_at(left, front, z + 1),
            site_at(left + 1, front, z + 1),
            site_at(left, front + 1, z + 1),
            site_at(left + 1, front + 1, z + 1)};
  }

 private:
  [[nodiscard]] std::array<std::int64_t, 3> cell(std::int64_t site) const {
    return {site % width_, site / width_ % width_, site / width_ / width_};
  }
  [[nodiscard]] std::int64_t site_at(std::int64_t x, std::int64_t y, std::int64_t z) const {
    const std::int64_t site = (z * width_ + y) * width_ + x;
    return x >= 0 && x < width_ && y >= 0 && y < width_ && site < sites_ ? site : none;
  }

  std::int64_t sites_;
  std::int64_t width_ = 1;
};

struct sphere {
  vector3 centre;
  double radius;
  double inverse_mass;
  double inverse_inertia;
};

array<sphere, cpu> place_spheres(const cpu& host, const lattice& pile, std::uint64_t seed) {
  constexpr double jitter = 0.05;
  constexpr double density = 2.5;
  constexpr double inertia_factor = 0.4;  // Of a solid sphere: 2/5 m r^2.
  const random_stream draws(seed, purpose::spheres);
  array<sphere, cpu> spheres(host, pile.sites());
  detail::for_each(host, pile.sites(), [&](std::int64_t site) {
    const auto noise = [&](int part) { return draws.between(4 * site + part, -jitter, jitter); };
    const double radius = 0.5 * (1 + noise(3));
    const double mass = density * 4 / 3 * std::numbers::pi * radius * radius * radius;
    spheres[site] = {pile.position(site) - vector3{noise(0), noise(1), noise(2)}, radius, 1 / mass,
                     1 / (inertia_factor * mass * radius * radius)};
  });
  return spheres;
}

// The two spheres, the lower number first.
using contact = std::array<index_t, 2>;

// The neighbouring pairs with the narrowest gaps, in lattice order: the collision envelope is as
// wide as it takes to reach `contacts_per_sphere`. Fixed spheres do not collide with each other.
std::vector<contact> find_contacts(const cpu& host, const lattice& pile,
                                   view<const sphere, cpu> spheres) {
  constexpr float apart = std::numeric_limits<float>::infinity();
  std::vector<float> gaps(pile.sites() * lattice::later_neighbours, apart);
  detail::for_each(host, pile.sites(), [&](std::int64_t a) {
    float* gap = &gaps[a * lattice::later_neighbours];
    for (const std::int64_t b : pile.neighbours(a)) {
      if (b != lattice::none && !pile.on_floor(b)) {
        *gap = static_cast<float>(length(spheres[b].centre - spheres[a].centre) -
                                  spheres[a].radius - spheres[b].radius);
      }
      ++gap;
    }
  });

  const auto wanted =
      static_cast<std::int64_t>(static_cast<double>(pile.sites()) * contacts_per_sphere);
  std::vector<float> ranked = gaps;
  std::ranges::nth_element(ranked, ranked.begin() + wanted);
  const float envelope = ranked[wanted];

  std::vector<contact> contacts;
  contacts.reserve(wanted);
  const float* gap = gaps.data();
  for (index_t a = 0; a < pile.sites(); ++a) {
    for (const std::int64_t b : pile.neighbours(a)) {
      if (*gap++ < envelope) contacts.push_back({a, static_cast<index_t>(b)});
    }
  }
  return contacts;
}

// Each hub touches one sphere from each of so many equal stretches of the free ones, as a wall or a
// blade would all through a pile. The second hub is fixed.
void add_hubs(const lattice& pile, std::int64_t hubs, std::uint64_t seed,
              std::vector<contact>& contacts) {
  const random_stream draws(seed, purpose::hubs);
  const std::int64_t free_sites = pile.sites() - pile.floor_sites();
  const std::int64_t touched = contacts_per_hub(pile.sites());
  const std::int64_t among_neighbours = std::ssize(contacts);
  for (std::int64_t k = 0; k < hubs; ++k) {
    const std::int64_t hub =
        k == 1 ? 0 : pile.floor_sites() + (2 * k + 1) * free_sites / (2 * hubs);
    for (std::int64_t i = 0; i < touched; ++i) {
      const std::int64_t other = pile.floor_sites() + i * free_sites / touched +
                                 draws.below(k * touched + i, free_sites / touched);
      if (other == hub) continue;
      contacts.push_back(
          {static_cast<index_t>(std::min(hub, other)), static_cast<index_t>(std::max(hub, other))});
    }
  }
  std::sort(contacts.begin() + among_neighbours, contacts.end());
  std::ranges::inplace_merge(contacts, contacts.begin() + among_neighbours);
}

// The row of `D_T` for a contact's normal (direction 0) or one of its tangents (1 and 2).
std::int64_t row_of(std::int64_t contact_number, int direction, std::int64_t contacts) {
  return direction == 0 ? contact_number : contacts + 2 * contact_number + direction - 1;
}

// The normal from `a` to `b`, and two tangents.
std::array<vector3, rows_per_contact> contact_frame(const sphere& a, const sphere& b) {
  const vector3 normal = unit(b.centre - a.centre);
  const vector3 axis = std::abs(normal[1]) < 0.9 ? vector3{0, 1, 0} : vector3{1, 0, 0};
  const vector3 tangent = unit(cross(normal, axis));
  return {normal, tangent, cross(normal, tangent)};
}

void fill_contact_rows(const cpu& host, view<const sphere, cpu> spheres,
                       const std::vector<contact>& contacts, csr_matrix<double, cpu>& d_t) {
  const std::int64_t count = std::ssize(contacts);
  detail::for_each(host, count, [&](std::int64_t c) {
    const auto frame = contact_frame(spheres[contacts[c][0]], spheres[contacts[c][1]]);
    for (int direction = 0; direction < rows_per_contact; ++direction) {
      std::int64_t entry = d_t.offsets[row_of(c, direction, count)];
      for (const index_t body : contacts[c]) {
        // The contact pushes its first sphere back and its second on, each at its own surface.
        const double sign = body == contacts[c][0] ? -1 : 1;
        const vector3 force = sign * frame[direction];
        const vector3 torque = cross((-sign * spheres[body].radius) * frame[0], force);
        for (int freedom = 0; freedom < freedoms_per_sphere; ++freedom, ++entry) {
          d_t.column_indices[entry] = freedoms_per_sphere * body + freedom;
          d_t.values[entry] = freedom < 3 ? force[freedom] : torque[freedom - 3];
        }
      }
    }
  });
}

// They are the last rows.
void fill_joint_rows(const cpu& host, const std::vector<joint_row>& joints, std::uint64_t seed,
                     csr_matrix<double, cpu>& d_t) {
  const random_stream draws(seed, purpose::joint_values);
  detail::for_each(host, std::ssize(joints), [&](std::int64_t j) {
    std::int64_t entry = d_t.offsets[d_t.rows - joints.size() + j];
    for (const auto [body, freedoms] : joints[j].ends) {
      for (int freedom = 0; freedom < freedoms_per_sphere; ++freedom) {
        if ((freedoms >> freedom & 1) == 0) continue;
        d_t.column_indices[entry] = freedoms_per_sphere * body + freedom;
        d_t.values[entry] = draws.between(entry, -1, 1);
        ++entry;
      }
    }
  });
}

// For each sphere, the rows of `D_T` that move it, ascending.
struct incidence {
  std::vector<std::int32_t> offsets;
  std::vector<index_t> rows;
};

incidence list_rows_by_sphere(const lattice& pile, const std::vector<contact>& contacts,
                              const std::vector<joint_row>& joints) {
  const std::int64_t count = std::ssize(contacts);
  const auto for_each_row = [&](const auto& visit) {
    const auto if_free = [&](index_t body, std::int64_t row) {
      if (!pile.on_floor(body)) visit(body, static_cast<index_t>(row));
    };
    for (std::int64_t c = 0; c < count; ++c) {
      for (const index_t body : contacts[c]) if_free(body, row_of(c, 0, count));
    }
    for (std::int64_t row = count; row < rows_per_contact * count; ++row) {
      for (const index_t body : contacts[(row - count) / 2]) if_free(body, row);
    }
    for (std::int64_t j = 0; j < std::ssize(joints); ++j) {
      for (const auto [body, freedoms] : joints[j].ends) {
        if (freedoms != 0) if_free(body, rows_per_contact * count + j);
      }
    }
  };
  incidence result{std::vector<std::int32_t>(pile.sites() + 1), {}};
  for_each_row([&](index_t body, index_t /*row*/) { ++result.offsets[body + 1]; });
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  result.rows.resize(result.offsets.back());
  std::vector<std::int32_t> next = result.offsets;
  for_each_row([&](index_t body, index_t row) { result.rows[next[body]++] = row; });
  return result;
}

csr_matrix<double, cpu> build_m_inv_d(const cpu& host, view<const sphere, cpu> spheres,
                                      const incidence& moved_by,
                                      const csr_matrix<double, cpu>& d_t) {
  // Calls `visit(row, column, value)` for the entries of `d_t` that move a sphere, by rows.
  const auto for_each_entry = [&](const auto& visit) {
    detail::for_each(host, std::ssize(spheres), [&](std::int64_t body) {
      for (std::int64_t i = moved_by.offsets[body]; i < moved_by.offsets[body + 1]; ++i) {
        const index_t row = moved_by.rows[i];
        for (std::int64_t entry = d_t.offsets[row]; entry < d_t.offsets[row + 1]; ++entry) {
          const index_t column = d_t.column_indices[entry];
          if (column / freedoms_per_sphere == body) visit(row, column, d_t.values[entry]);
        }
      }
    });
  };
  std::vector<std::int32_t> counts(d_t.columns);
  for_each_entry([&](index_t /*row*/, index_t column, double /*value*/) { ++counts[column]; });
  auto m_inv_d =
      allocate_rows(host, d_t.columns, d_t.rows, [&](std::int64_t row) { return counts[row]; });
  for_each_entry([&](index_t row, index_t column, double value) {
    const sphere& body = spheres[column / freedoms_per_sphere];
    const std::int64_t entry = m_inv_d.offsets[column + 1] - counts[column]--;
    m_inv_d.column_indices[entry] = row;
    m_inv_d.values[entry] =
        (column % freedoms_per_sphere < 3 ? body.inverse_mass : body.inverse_inertia) * value;
  });
  return m_inv_d;
}

}  // namespace

contact_matrices generate_contacts(const cpu& host, const spec& shape, std::uint64_t seed) {
  const lattice pile(shape.size);
  const array<sphere, cpu> bodies = place_spheres(host, pile, seed);
  std::vector<contact> contacts = find_contacts(host, pile, bodies);
  add_hubs(pile, shape.hubs, seed, contacts);
  const std::int64_t contact_rows = rows_per_contact * std::ssize(contacts);
  const std::vector<joint_row> joints = generate_joints((contact_rows * shape.joints + 99) / 100,
                                                        static_cast<index_t>(pile.floor_sites()),
                                                        static_cast<index_t>(pile.sites()), seed);

  contact_matrices result;
  result.d_t = allocate_rows(host, contact_rows + std::ssize(joints),
                             freedoms_per_sphere * pile.sites(), [&](std::int64_t row) {
                               return row < contact_rows ? 2 * freedoms_per_sphere
                                                         : joints[row - contact_rows].entries();
                             });
  fill_contact_rows(host, bodies, contacts, result.d_t);
  fill_joint_rows(host, joints, seed, result.d_t);
  result.m_inv_d =
      build_m_inv_d(host, bodies, list_rows_by_sphere(pile, contacts, joints), result.d_t);
  return result;
}

}  // namespace skerry::datasets
