#include <skerry/formats/detail/column_file.hpp>

#include "support/errors.hpp"
#include "support/files.hpp"

#include <cstring>

namespace skerry::test {
namespace {

using numbers = std::vector<double>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsNan;

struct column {
  numbers values;
  numbers weights;
  std::string warnings;
};

column read(const std::string& bytes, const std::string& name,
            detail::column_read_options options = {}) {
  const scratch_folder folder;
  column found;
  options.column = name;
  options.on_warning = [&](const read_warning& warning) {
    found.warnings += std::to_string(warning.line) + ": " + warning.message + "\n";
  };
  detail::column_file(folder.write("data", bytes), options).stream([&](auto values, auto weights) {
    found.values.insert(found.values.end(), values.begin(), values.end());
    found.weights.insert(found.weights.end(), weights.begin(), weights.end());
  });
  return found;
}

auto reading(const std::string& bytes, const std::string& name) {
  return [=] { read(bytes, name); };
}

TEST(column_file, reads_a_table_however_it_was_saved) {
  for (const char* text : {
           "day,fare\n1,2.5\n2,-4\n",
           "\xEF\xBB\xBF\"day\",\"Fare\"\r\n\"1\",\"2.5\"\r\n\r\n2, -4",
           "day\tfare\tnote\r1\t2.5\ta, b\r2\t-4\tc; d\r",
           "day;fare\n1;2,5\n2;-4,0\n;\n",
           "sep=|\nday|fare\n1|+2.5\n2|-4D0\n",
           "  day   fare\n    1    2.5\n    2     -4\n",
           "# day fare\n1 2.5\n% gap \"\n2 -4\n",
           "Fares for March\n\nday,fare,note\n1,2.5,\"a\n3,9,\"\"b\"\n2,-4,\n",
           "Fares,,\nday,fare,tags\n1,2.5,a;b\n2,-4,c;d\n",
           "Fares for March\nday fare\n1 2.5\n2 -4\n",
           ",fare\n0,2.5\n,fare\n1,-4\n",
           "tag,fare\nash,2.5\n#elm,-4\n",
           "\"fare\"\n\"1\" 2.5\n\"2\" -4\n",
       }) {
    for (const char* name : {"fare", "2"}) {
      for (const std::size_t chunk_bytes : {0, 3}) {
        detail::column_read_options options;
        options.chunk_bytes = chunk_bytes;
        EXPECT_EQ(read(text, name, options).values, (numbers{2.5, -4})) << name << " in\n" << text;
      }
    }
  }
}

TEST(column_file, reads_a_single_column) {
  EXPECT_EQ(read("-1\n2e1\n", "1").values, (numbers{-1, 20}));
  EXPECT_EQ(read("Prices\nunit price\n-1\n2e1\n", "1").values, (numbers{-1, 20}));
  EXPECT_EQ(read("unit price\n-1\n2e1\n", "unit price").values, (numbers{-1, 20}));
  EXPECT_EQ(read(",0\n0,7\n1,8\n", "2").values, (numbers{7, 8}));
  EXPECT_THAT(read("fare\n", "fare").values, IsEmpty());
  EXPECT_THAT(read("", "fare").values, IsEmpty());
}

TEST(column_file, takes_years_for_names) {
  for (const char* name : {"3", "2020"}) {
    EXPECT_EQ(read("land,2019,2020\nash,1,2\nelm,3,4\n", name).values, (numbers{2, 4}));
  }
  EXPECT_EQ(read("ash,2019,2020\nelm,1999,2000\n", "3").values, (numbers{2020, 2000}));
}

TEST(column_file, reports_what_is_missing) {
  const column found = read("v,w\n#N/A,1\n,2\n3,NA\nnan,4\n7,8\n", "v", [] {
    detail::column_read_options options;
    options.weights = "w";
    return options;
  }());
  EXPECT_THAT(found.values, ElementsAre(IsNan(), IsNan(), 3, IsNan(), 7));
  EXPECT_EQ(found.weights, (numbers{1, 2, 0, 4, 8}));
  EXPECT_THAT(found.warnings, HasSubstr("2: counted 3 missing values"));
  EXPECT_THAT(found.warnings, HasSubstr("4: took 1 missing weight"));
  EXPECT_THAT(read("a,b\n1,5\n2,25\n", "1").warnings, IsEmpty());
}

TEST(column_file, refuses_what_it_would_misread) {
  EXPECT_THAT(reading("v,w\n1,2\n#5,6\n", "v"), is_refused(":3: '#5,6' may be a row or a comment"));
  EXPECT_THAT(reading("v,w\n1,2\n3,4\n7,8,9\n", "v"),
              is_refused(":4: split at commas, '7,8,9' has 3 fields"));
  EXPECT_THAT(reading("1,5\n2,25\n", "1"), is_refused("For decimal commas"));
  EXPECT_THAT(reading("k,v\na,1\nTotal,1\n", "v"),
              is_refused(":3: 'Total,1' looks like a row of totals"));
  EXPECT_THAT(reading("v\n1\n2kg\n3\nx\n", "v"), is_refused(":3: '2kg' is not a number"));
  EXPECT_THAT(reading("v\nabout 2\n1\n3\n", "1"), is_refused(":2: 'about 2' is not a number"));
  EXPECT_THAT(reading("k,v\na,x\nb,1\n", "2"), is_refused(":2: 'x' is not a number"));
  EXPECT_THAT(reading("v\n1\n1 234\n5\n", "v"), is_refused(":3: '1 234' is not a number"));
  EXPECT_THAT(reading("k,v\na,\"1,234\"\n", "v"),
              is_refused(":2: '1,234' has a comma that may group"));

  EXPECT_THAT(reading("v\n1,5\n2,5\n", "v"), is_refused("pass --separator semicolon"));
  EXPECT_THAT(reading("k;v\na;1,5\nb;1.234\n", "v"),
              is_refused(":3: '1.234' has a point that may group"));
  EXPECT_THAT(reading("k,v\n1,2\n3,4\n5\n", "v"), is_refused(":4: column 2 is missing"));
  EXPECT_THAT(reading("k,v\n1,2\n3,\"4\n", "v"), is_refused(":3: a quote is never closed"));
  EXPECT_THAT(reading("k,v\n1,1e999\n", "v"), is_refused(":2: '1e999' is too large"));
  EXPECT_THAT(reading("k,v\n1,2\n", "w"), is_refused("the header has 'k, v'"));
  EXPECT_THAT(reading("v,v\n1,2\n", "v"), is_refused("several columns are named 'v'"));
  EXPECT_THAT(reading("1,2\n", "3"), is_refused("there is no column 3"));
  EXPECT_THAT(reading("1,2\n", "0"), is_refused("there is no column '0'"));
  EXPECT_THAT(reading("%%MatrixMarket matrix array real general\n1 1\n5\n", "1"),
              is_refused("Matrix Market"));
}

TEST(column_file, does_not_take_the_whole_parts_of_decimal_commas_for_row_numbers) {
  EXPECT_THAT(reading("v\n1,5\n2,5\n3,25\n", "v"), is_refused("pass --separator semicolon"));
  EXPECT_EQ(read("1,5 2,5\n3,5 4,5\n", "1").values, (numbers{1.5, 3.5}));
  EXPECT_EQ(read("v\n1,0.5\n2,7\n3,9\n", "v").values, (numbers{0.5, 7, 9}));
}

TEST(column_file, speaks_of_decimal_commas_only_for_what_starts_like_a_number) {
  EXPECT_THAT(reading("k,v\n\"1,234.5\",1\n", "k"),
              is_refused("without marks that group thousands"));
  EXPECT_THAT(reading("k,v\n\"Smith, J\",1\n", "k"),
              testing::ThrowsMessage<input_error>(testing::EndsWith("'Smith, J' is not a number")));
}

// Each item is its own position. There are enough of them to span several blocks.
TEST(column_file, pairs_the_columns_of_an_array_in_either_order) {
  constexpr std::int64_t rows = 800'001;
  std::string items(3 * rows * sizeof(std::int64_t), '\0');
  for (std::int64_t i = 0; i < 3 * rows; ++i) std::memcpy(&items[i * sizeof i], &i, sizeof i);
  for (const bool fortran : {false, true}) {
    const std::string header = std::string("{'descr': '<i8', 'shape': (800001, 3), ") +
                               "'fortran_order': " + (fortran ? "True}" : "False}");
    std::string file = std::string("\x93NUMPY\x01\x00", 8) + char(header.size()) + '\0';
    file += header + items;
    detail::column_read_options options;
    options.weights = "1";
    column expected;
    for (std::int64_t row = 0; row < rows; ++row) {
      expected.values.push_back(double(fortran ? 2 * rows + row : 3 * row + 2));
      expected.weights.push_back(double(fortran ? row : 3 * row));
    }
    const column found = read(file, "3", options);
    EXPECT_TRUE(found.values == expected.values && found.weights == expected.weights) << fortran;
    EXPECT_THAT(reading(file, "4"), is_refused("the array has 3 columns"));
  }
}

}  // namespace
}  // namespace skerry::test
