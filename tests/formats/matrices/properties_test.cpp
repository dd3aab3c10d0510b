#include "formats/matrices/fixture.hpp"

#include <sys/stat.h>

#include <cmath>
#include <cstring>
#include <fstream>
#include <limits>
#include <random>
#include <thread>

namespace skerry::test {
namespace {

// A symmetric file in many styles at once, with the entries that it stores and the line of each.
struct messy_file {
  static constexpr int size = 40;
  static constexpr int count = 600;

  explicit messy_file(std::mt19937& random) {
    const auto pick = [&](std::initializer_list<const char*> texts) {
      return std::string(texts.begin()[random() % texts.size()]);
    };
    const std::string end = pick({"\n", "\r\n", "\r"});
    lines = {"%%MatrixMarket matrix coordinate real symmetric" + end, "40 40 600" + end};
    for (int i = 0; i < count; ++i) {
      while (random() % 8 == 0) lines.push_back(pick({"", "  ", "% 1 2 3"}) + end);
      const auto row = static_cast<int>(2 + random() % (size - 1));
      const auto column = static_cast<int>(1 + random() % (row - 1));
      stored.emplace_back(row, column, i + 0.5);
      line_of.push_back(std::ssize(lines) + 1);
      lines.push_back(pick({"", "", " "}) + std::to_string(row) + pick({" ", "\t", ".0  "}) +
                      std::to_string(column) + pick({" ", " +"}) + std::to_string(i) +
                      pick({".5", ".5", ".50D0", ".5 "}) + end);
    }
  }

  [[nodiscard]] std::string text() const {
    std::string joined;
    for (const std::string& line : lines) joined += line;
    return joined;
  }

  [[nodiscard]] std::vector<triple<double>> expanded() const {
    std::vector<triple<double>> all = stored;
    for (const auto& [row, column, value] : stored) all.emplace_back(column, row, value);
    return all;
  }

  std::vector<std::string> lines;
  std::vector<triple<double>> stored;
  std::vector<std::int64_t> line_of;
};

class any_chunking : public matrix_file_test {
 protected:
  void pick_chunking() {
    options.threads = static_cast<int>(1 + random() % 5);
    options.chunk_bytes = 1 + random() % (std::size_t{8} << random() % 10);
  }

  static constexpr int trials = 25;
  std::mt19937 random{20'240'611};
};

TEST_F(any_chunking, gives_the_entries_in_file_order) {
  for (int trial = 0; trial < trials; ++trial) {
    const messy_file messy(random);
    pick_chunking();
    ASSERT_EQ(entries(messy.text()), messy.expanded());
  }
}

TEST_F(any_chunking, gives_the_same_from_a_pipe) {
  const std::string pipe = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), S_IRWXU), 0);
  for (int trial = 0; trial < trials; ++trial) {
    const messy_file messy(random);
    pick_chunking();
    const std::jthread writer([&] { std::ofstream(pipe) << messy.text(); });
    ASSERT_EQ(triples_of(read_matrix<double>(pipe, options)), messy.expanded());
  }
}

TEST_F(any_chunking, reports_the_first_of_several_faults) {
  for (int trial = 0; trial < 2 * trials; ++trial) {
    messy_file messy(random);
    const auto [row, column, value] = messy.stored.front();
    const std::string mirror = std::to_string(column) + " " + std::to_string(row) + " 1\r\n";
    std::int64_t first_line = std::numeric_limits<std::int64_t>::max();
    for (const std::string& fault : {mirror, std::string("41 1 1\r\n"), std::string("2 1 x\r\n")}) {
      const std::int64_t line = messy.line_of[1 + random() % (messy_file::count - 1)];
      messy.lines[line - 1] = fault;
      first_line = std::min(first_line, line);
    }
    messy.lines.emplace_back("1 1 1\n");
    pick_chunking();
    ASSERT_THAT([&] { entries(messy.text()); }, refuses(first_line, ""));
  }
}

TEST_F(any_chunking, places_the_values_of_a_triangular_array) {
  constexpr int size = 23;
  for (const int gap : {0, 1}) {
    std::string text =
        market(gap == 0 ? "array real symmetric" : "array real skew-symmetric", "23 23\n");
    std::vector<double> expected(size * size);
    for (int column = 0; column < size; ++column) {
      for (int row = column + gap; row < size; ++row) {
        const int value = 1 + 100 * row + column;
        text += std::to_string(value) + "\n";
        expected[row * size + column] = gap == 0 ? value : -value;
        expected[column * size + row] = value;
      }
    }
    for (int trial = 0; trial < trials; ++trial) {
      pick_chunking();
      ASSERT_EQ(values(text), expected);
    }
  }
}

// Values with random bits, after the ones at the edges of the type.
template <scalar T>
std::vector<T> awkward_values(std::size_t count) {
  using real = decltype(std::real(T{}));
  using limits = std::numeric_limits<real>;
  std::vector<real> parts{
      -real{0},           real{0},       limits::denorm_min(), limits::max(),
      limits::infinity(), limits::min(), -limits::infinity(),  limits::quiet_NaN()};
  std::mt19937_64 random(count);
  while (parts.size() < count * sizeof(T) / sizeof(real)) {
    using bits = std::conditional_t<std::same_as<real, float>, std::uint32_t, std::uint64_t>;
    const auto part = std::bit_cast<real>(static_cast<bits>(random()));
    if (!std::isnan(part)) parts.push_back(part);
  }
  const T* const first = reinterpret_cast<const T*>(parts.data());
  return {first, first + count};
}

template <scalar T>
bool same_bits(const array<T, cpu>& read, const std::vector<T>& written) {
  return std::ranges::equal(std::as_bytes(std::span(read)), std::as_bytes(std::span(written)));
}

template <class T>
using write_then_read = matrix_file_test;
using scalars = testing::Types<float, double, std::complex<float>, std::complex<double>>;
TYPED_TEST_SUITE(write_then_read, scalars);

TYPED_TEST(write_then_read, keeps_every_bit_of_a_sparse_matrix) {
  // Rows of 0, 1, 0 and many entries, which span the writer's blocks, and an empty last row.
  const std::vector<std::int64_t> offsets{0, 0, 1, 1, 16'384, 40'000, 40'000};
  const std::vector<TypeParam> written = awkward_values<TypeParam>(offsets.back());
  std::vector<index_t> rows;
  std::vector<index_t> columns;
  for (index_t row = 0; row < 6; ++row) {
    for (std::int64_t i = offsets[row]; i < offsets[row + 1]; ++i) {
      rows.push_back(row);
      columns.push_back(max_dimension - 1 - static_cast<index_t>(i));
    }
  }
  const std::string path = this->folder.path() / "matrix.mtx";
  write_matrix(cpu(3), path,
               csr_view<TypeParam, cpu, std::int64_t>{6, max_dimension, offsets, columns, written});
  const auto read = read_matrix<TypeParam>(path, this->options);
  EXPECT_EQ(read.rows, 6);
  EXPECT_EQ(read.columns, max_dimension);
  EXPECT_TRUE(std::ranges::equal(read.row_indices, rows));
  EXPECT_TRUE(std::ranges::equal(read.column_indices, columns));
  EXPECT_TRUE(same_bits(read.values, written));
  EXPECT_THAT(this->warnings, testing::IsEmpty());
}

TYPED_TEST(write_then_read, keeps_every_bit_of_a_dense_matrix) {
  const std::vector<TypeParam> written = awkward_values<TypeParam>(21'000);
  for (const std::string name : {"y.mtx", "y.npy"}) {
    for (const index_t columns : {1, 3}) {
      const std::string path = this->folder.path() / name;
      write_dense<TypeParam>(cpu(3), path, {21'000 / columns, columns, written});
      const auto read = read_dense<TypeParam>(path);
      EXPECT_EQ(read.columns, columns);
      EXPECT_TRUE(same_bits(read.values, written)) << name;
    }
  }
  EXPECT_THROW(write_dense<TypeParam>(cpu(1), this->file(""), {5, 5, written}), input_error);
}

}  // namespace
}  // namespace skerry::test
