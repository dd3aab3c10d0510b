// spmv-chain as a whole operator: its adjoint, its powers, and blocks of vectors.
#include "apps/spmv_chain_fixture.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class B>
class spmv_chain_operator : public spmv_chain_fixture<B> {
 protected:
  template <scalar T = double>
  std::vector<T> verified(arguments given) {
    given.insert(given.end(), {"-o", this->y, "--verify"});
    const outcome run = this->spmv_chain(given);
    EXPECT_EQ(run.status, 0) << run;
    return this->template result<T>();
  }

  // [1 2; 0 3]
  std::string square =
      this->folder.write("s.mtx", std::string(real_banner) + "2 2 3\n1 1 1\n1 2 2\n2 2 3\n");
};
TYPED_TEST_SUITE(spmv_chain_operator, backends, backend_names);

TYPED_TEST(spmv_chain_operator, ones_stands_for_x) {
  EXPECT_THAT(this->verified({this->a, this->b, "ones"}), ElementsAre(6, 6, -3, 0));
}

TYPED_TEST(spmv_chain_operator, the_adjoint_applies_the_last_matrix_first) {
  EXPECT_THAT(this->verified({this->a, this->b, "ones", "--adjoint"}), ElementsAre(3, 0, 6));
  EXPECT_THAT(this->verified({this->a, this->x, "--adjoint", "--transpose", "1"}),
              ElementsAre(7, 6));
  const outcome run = this->spmv_chain({this->a, this->x, "--adjoint"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err,
              testing::AllOf(HasSubstr("(3 x 2)"), HasSubstr("(3 x 1)"), HasSubstr("--adjoint")));
}

TYPED_TEST(spmv_chain_operator, the_adjoint_conjugates_the_matrices_and_the_diagonal) {
  using complex = std::complex<double>;
  const std::string matrix = this->folder.write(
      "c.mtx", "%%MatrixMarket matrix coordinate complex general\n2 2 2\n1 2 1 2\n2 2 0 1\n");
  EXPECT_THAT(this->template verified<complex>({matrix, "ones", "--adjoint"}),
              ElementsAre(complex(0), complex(1, -3)));
  const std::string e =
      this->folder.write("e.mtx", "%%MatrixMarket matrix array complex general\n2 1\n0 5\n1 0\n");
  EXPECT_THAT(this->template verified<complex>({matrix, "ones", "--adjoint", "--diagonal", e}),
              ElementsAre(complex(0, -5), complex(2, -3)));
}

TYPED_TEST(spmv_chain_operator, a_power_applies_the_chain_and_its_diagonal_over_and_over) {
  EXPECT_THAT(this->verified({this->square, "ones", "--power", "0"}), ElementsAre(1, 1));
  EXPECT_THAT(this->verified({this->square, "ones", "--power", "3"}), ElementsAre(27, 27));
  const std::string e = this->folder.write("e.txt", "1\n-1\n");
  EXPECT_THAT(this->verified({this->square, "ones", "--power", "2", "--diagonal", e, "--compare"}),
              ElementsAre(12, 4));
  const outcome run = this->spmv_chain({this->a, "ones", "--power", "2"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("--power 2 needs a square chain, but this one is 2 x 3"));
}

TYPED_TEST(spmv_chain_operator, many_columns_are_one_block) {
  const std::string block = this->folder.write("X.txt", "1 0 1 2 0\n0 1 1 0 -1\n");
  EXPECT_THAT(this->verified({this->square, block, "--power", "2"}),
              ElementsAre(1, 0, 8, 9, 9, 9, 2, 0, -8, -9));
  EXPECT_EQ(this->spmv_chain({this->square, block, "--json"}).json().at("stages")[0].at("layout"),
            "csr-block");
}

}  // namespace
}  // namespace skerry::test
