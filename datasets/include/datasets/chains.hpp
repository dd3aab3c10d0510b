// Seeded chains of sparse matrices. A spec and a seed give the same bits on any thread count.
#pragma once

#include <datasets/spec.hpp>
#include <skerry/matrix.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skerry::datasets {

struct generated_chain {
  /// The first is applied first. Rows are sorted and have no duplicate columns.
  std::vector<csr_matrix<double, cpu>> stages;
  /// `M_invD` and `D_T` for contacts, else `A`.
  std::vector<std::string> names;
  array<double, cpu> x;
  /// `gamma` for contacts, else `x`.
  std::string x_name;
};

/// A graph becomes one square matrix with a random value for each edge, duplicates summed. Throws
/// `input_error` for a bad spec.
generated_chain generate_chain(const cpu& host, std::string_view spec,
                               std::uint64_t seed = default_seed);

}  // namespace skerry::datasets
