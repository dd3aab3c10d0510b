#include "example.hpp"

namespace skerry::test {
namespace {

TEST(metis, obeys_fmt_and_ncon) {
  expect_accepted(
      {
          {"4 2\n2\n% remark\n1 4\n\n2\n\n\n", "1-2 2-4"},
          {"2 1 1\n2 9\n1 9\n", "1-2"},
          {"2 1 10\n7 2\n7 1\n", "1-2"},
          {"2 1 011 2\n7 8 2 9\n7 8 1 9\n", "1-2"},
          {"2 1 111 2\n5 7 8 2 0.5\n5 7 8 1 0.5\n", "1-2"},
          {"2 2\n1 2\n1\n", "1-1 1-2"},
          {"4 1\n2\n1", "1-2", "2 lines early"},
      },
      {}, "a.graph");
}

TEST(metis, refuses_what_contradicts_its_header) {
  expect_refused(
      {
          {"2 1\n2\n3\n", 3, "outside the vertices 1 to 2"},
          {"2 1\n0\n1\n", 2, "outside"},
          {"2 1\n2x\n1\n", 2, "'2x'"},
          {"2 1\n2\n1\n\n1\n", 5, "more lines"},
          {"2 1 1\n2 9\n1\n", 3, "edge weight"},
          {"3 2\n2\n1\n\n", 1, "2 edges"},
          {"3 2\n2\n", 1, "ends after 1"},
          {"3 1\n3\n1\n", 0, "one end only"},
          {"2 1 2\n", 1, "fmt"},
          {"1000000000000 1\n", 1, "2^31 - 1"},
      },
      {}, "a.graph");
}

TEST(metis, needs_its_extension_or_the_option) {
  const std::string text = "3 2\n2 3\n1\n1\n";
  expect_refused({{text, 3, "--format"}});
  detail::graph_read_options options;
  options.format = graph_format::metis;
  expect_accepted({{text, "1-2 1-3"}}, options);
  expect_accepted({{"1,2\n", "1-2"}}, {}, "a.graph");
}

TEST(dimacs, is_known_by_its_problem_line) {
  expect_accepted({
      {"c x\n\np sp 4 2\na 1 2 7\nc y\na 2 3 7", "1-2 2-3"},
      {"p edge 4 1\nn 1 5\ne 4 2\n", "4-2"},
      {"p tw 4 1\n1 2\n", "1-2"},
      {"p edge 4 2\ne 1 2\n", "1-2"},
      {"c d\np c\n", "<c>-<d> <p>-<c>"},
  });
  EXPECT_EQ(read_text("p sp 9 1\na 1 2 7\n").summary.declared.plain.count, 9);
}

TEST(dimacs, refuses_what_contradicts_its_problem_line) {
  expect_refused({
      {"c x\np sp 4 2\na 1 2 7\n", 2, "declares 2 edges"},
      {"p sp 4 1\na 1 5 7\n", 2, "outside"},
      {"p sp 4 1\na 1\n", 2, "line ends"},
      {"p sp 4 1\nx 1 2\n", 2, "'x'"},
      {"p cnf 4 1\n1 -2 0\n", 1, "not the problem line"},
  });
}

TEST(declared_vertices, must_all_be_allowed) {
  detail::graph_read_options options;
  options.allowed_ids = {.first = 0, .count = 4};
  expect_refused({{"p sp 4 1\na 1 2 7\n", 1, "declares 4 vertices"}}, options);
}

}  // namespace
}  // namespace skerry::test
