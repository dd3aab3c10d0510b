#include <skerry/eigen.hpp>

#include "support/errors.hpp"

namespace skerry::test {
namespace {

template <int Order>
void expect_lent_without_a_copy() {
  Eigen::MatrixXd dense(2, 3);
  dense << 1, 0, 2, 0, 3, 0;
  Eigen::SparseMatrix<double, Order> matrix = dense.sparseView();
  chain<double, cpu> product(cpu(1), {from_eigen(matrix)});
  const Eigen::Vector3d x(1, 2, 3);
  Eigen::VectorXd y = Eigen::VectorXd::Zero(3);
  product.apply(from_eigen(x), from_eigen(y.tail(2)));
  EXPECT_EQ(y, Eigen::Vector3d(0, 7, 6));

  matrix *= 2;
  product.update_values();
  Eigen::Matrix<double, 3, 2, Eigen::RowMajor> block;
  Eigen::Matrix<double, 2, 2, Eigen::RowMajor> result;
  block << 1, 2, 3, 4, 5, 6;
  product.apply_block(from_eigen(block), from_eigen(result), 2);
  EXPECT_EQ(result, 2 * dense * block);

  matrix.insert(1, 0) = 1;
  EXPECT_THAT([&] { from_eigen(matrix); }, is_refused("makeCompressed"));
  EXPECT_THAT([&] { from_eigen(dense.row(0)); }, is_refused("together"));
}

TEST(eigen, lends_matrices_in_either_order) {
  expect_lent_without_a_copy<Eigen::RowMajor>();
  expect_lent_without_a_copy<Eigen::ColMajor>();
}

}  // namespace
}  // namespace skerry::test
