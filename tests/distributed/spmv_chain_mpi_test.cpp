#include "apps/spmv_chain_fixture.hpp"
#include "distributed/launching.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class B>
class spmv_chain_mpi : public launching_test<B> {
 protected:
  outcome multiply(int ranks, const std::string& arguments) const {
    return this->run("on_ranks " + std::to_string(ranks) + " spmv-chain-mpi --backend $backend " +
                     arguments);
  }

  // Checks y against a long-double product, and the report against that of one process.
  void expect_as_one_process(int ranks, const std::string& arguments) const {
    SCOPED_TRACE(std::to_string(ranks) + " ranks: " + arguments);
    const auto expected = this->run("spmv-chain --backend cpu --json " + arguments).json();
    const outcome run = multiply(ranks, arguments + " --verify --json");
    ASSERT_EQ(run.status, 0) << run;
    const auto report = run.json();
    EXPECT_EQ(report.at("verified"), true);
    EXPECT_EQ(report.at("backend"), B::name);
    EXPECT_EQ(report.at("rows"), expected.at("rows"));
    const double norm = expected.at("norm2");
    EXPECT_NEAR(report.at("norm2"), norm, norm * 1e-5);
    ASSERT_EQ(report.at("stages").size(), expected.at("stages").size());
    for (std::size_t k = 0; k < report.at("stages").size(); ++k) {
      for (const char* key : {"rows", "cols", "nnz"}) {
        EXPECT_EQ(report.at("stages")[k].at(key), expected.at("stages")[k].at(key));
      }
    }
  }

  [[nodiscard]] std::vector<double> y() const {
    return to_host(cpu(1), read_dense<double>(this->folder.path() / "y.mtx").values);
  }
};
TYPED_TEST_SUITE(spmv_chain_mpi, backends, backend_names);

TYPED_TEST(spmv_chain_mpi, multiplies_a_contact_chain) {
  ASSERT_EQ(this->run("skerry-data generate contacts:1500 -o c --quiet").status, 0);
  for (const int ranks : this->rank_counts()) {
    this->expect_as_one_process(ranks, "c/M_invD.mtx c/D_T.mtx c/gamma.mtx --repeat 3");
  }
  this->expect_as_one_process(
      this->rank_counts().back(),
      "c/D_T.mtx c/D_T.mtx c/gamma.mtx --transpose 1 --diagonal c/gamma.mtx "
      "--precision f32 --threads 2");
}

TYPED_TEST(spmv_chain_mpi, takes_ones_the_adjoint_and_powers) {
  ASSERT_EQ(this->run("skerry-data generate contacts:100 -o c --quiet").status, 0);
  this->expect_as_one_process(2, "c/M_invD.mtx ones --adjoint");
  this->expect_as_one_process(2, "--generate contacts-general:100 --adjoint --power 2");
}

TYPED_TEST(spmv_chain_mpi, multiplies_generated_chains_by_each_engine) {
  this->expect_as_one_process(2, "--generate stencil:20 --transpose 1");
  const std::string engine = std::same_as<TypeParam, cpu> ? "csr" : "cusparse";
  const auto report =
      this->multiply(2, "--generate rmat:11 --verify --json --engine " + engine).json();
  EXPECT_EQ(report.at("verified"), true);
  EXPECT_THAT(report.at("stages")[0].at("layout"), HasSubstr(engine));
  EXPECT_GT(report.at("stages")[0].at("exchanged"), 0);
}

TYPED_TEST(spmv_chain_mpi, has_more_ranks_than_rows) {
  const small_chain files;
  const int ranks = std::same_as<TypeParam, cpu> ? 5 : 3;
  const outcome run = this->multiply(ranks, files.a + " " + files.b + " " + files.x + " -o y.mtx");
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(this->y(), ElementsAre(13, 14, -6, 0));
}

using spmv_chain_mpi_on_cpu = spmv_chain_mpi<cpu>;

TEST_F(spmv_chain_mpi_on_cpu, takes_each_form_of_matrix_and_vector) {
  write("a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n3 3 3\n1 1 2\n3 1 1\n2 3 -1\n");
  write("columns.mtx", "%%MatrixMarket matrix array real general\n3 2\n1\n2\n3\n0\n1\n0\n");
  write("row.mtx", std::string(real_banner) + "1 3 3\n1 3 1\n1 1 1\n1 3 2\n");
  write("complex.mtx", "%%MatrixMarket matrix array complex general\n3 1\n1 1\n2 0\n0 3\n");
  ASSERT_EQ(multiply(3, "a.mtx columns.mtx -o y.mtx").status, 0);
  EXPECT_THAT(y(), ElementsAre(5, -3, -1, 0, 0, -1));
  ASSERT_EQ(run("gzip <a.mtx | on_ranks 2 spmv-chain-mpi - row.mtx -o y.mtx").status, 0);
  EXPECT_THAT(y(), ElementsAre(5, -3, 1));
  expect_as_one_process(4, "a.mtx a.mtx complex.mtx --diagonal row.mtx");
}

TEST_F(spmv_chain_mpi_on_cpu, ends_every_rank_with_the_message_of_one_process) {
  ASSERT_EQ(run(R"(skerry-data generate stencil:12 -o c --quiet && echo old >y.mtx &&
                   sed '30000s/$/ x/' c/A.mtx >bad.mtx && head -n 20000 c/A.mtx >short.mtx &&
                   seq 3 >three.txt)")
                .status,
            0);
  for (const std::string files : {"bad.mtx c/x.mtx", "short.mtx c/x.mtx", "c/A.mtx three.txt",
                                  "c/A.mtx c/x.mtx c/x.mtx", "gone.mtx c/x.mtx"}) {
    const outcome alone = run("spmv-chain " + files);
    const outcome shared = multiply(3, files + " -o y.mtx");
    EXPECT_TRUE(shared.failed_with(1, alone.err.substr(alone.err.find(':')))) << shared << alone;
    EXPECT_EQ(shared.out + read_file(folder.path() / "y.mtx"), "old\n");
  }
  EXPECT_TRUE(
      multiply(2, "c/A.mtx c/x.mtx --compare").failed_with(2, "--compare is not supported"));
}

}  // namespace
}  // namespace skerry::test
