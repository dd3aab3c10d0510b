// Every layout, forced, on public matrices.
#include <skerry/formats/matrices.hpp>

#include "chain/planned.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

namespace skerry::test {
namespace {

template <class B>
using chain_corpus_test = backend_test<B>;
TYPED_TEST_SUITE(chain_corpus_test, backends, backend_names);

template <scalar T, backend B>
void expect_every_layout(const B& on, const std::string& path) {
  using enum chain_layout;
  const host_matrix<T> a = problems<T>::copy_of(to_csr(cpu(1), read_matrix<T>(path)).borrow());
  const problem<T> alone{{a}, {{0}}};
  expect_taken(on, alone, tiles);
  expect_taken(on, alone, power_law);
  // Offset lists decline a matrix whose rows repeat no offsets.
  for (const chain_layout layout : {automatic, offset_lists}) {
    EXPECT_TRUE(planned(on, alone, {.layout = layout}).multiplies());
  }
  expect_taken(on, problem<T>{{a}, {{0}, {0, true}}}, read_once);
  expect_taken(on, problem<T>{{a}, {{0, true}, {0}}}, read_once);
}

TYPED_TEST(chain_corpus_test, large_sweep_of_corpus_matrices_alone_and_times_their_transposes) {
  const auto corpus = corpus_folder();
  if (!corpus) GTEST_SKIP() << "SKERRY_CORPUS is not set";
  const auto rows = read_table(*corpus / "matrices.tsv");
  ASSERT_FALSE(rows.empty());
  for (const auto& row : rows) {
    SCOPED_TRACE(row.at("file"));
    const std::string path = *corpus / row.at("file");
    if (row.at("field") == "complex") {
      expect_every_layout<std::complex<double>>(this->on(), path);
    } else {
      expect_every_layout<double>(this->on(), path);
    }
  }
}

}  // namespace
}  // namespace skerry::test
