// The two matrices of a granular solver's Schur product, laid out as in Project Chrono.
#pragma once

#include <datasets/spec.hpp>
#include <skerry/matrix.hpp>

#include <cstdint>

namespace skerry::datasets {

struct contact_matrices {
  // The inverse mass times the transpose of `d_t`. The rows of fixed spheres are empty.
  csr_matrix<double, cpu> m_inv_d;
  // Of nc contacts, contact c between spheres a and b owns rows c, nc + 2c and nc + 2c + 1. For
  // the direction U, a row holds [-U, Ta] at column 6a and [U, -Tb] at column 6b, where T is U
  // crossed with the sphere's lever arm. The rows of joints come after those of all contacts.
  csr_matrix<double, cpu> d_t;
};

contact_matrices generate_contacts(const cpu& host, const spec& shape, std::uint64_t seed);

}  // namespace skerry::datasets
