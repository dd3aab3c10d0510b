#include "table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <stdexcept>

namespace skerry::benchmarks {

void print_heading(const std::string& title, std::initializer_list<std::string> columns) {
  fmt::print("\n{}\n\n", title);
  print_row(columns);
  for (std::size_t i = 0; i < columns.size(); ++i) fmt::print("| --- ");
  fmt::print("|\n");
}

void print_row(std::initializer_list<std::string> cells) {
  fmt::print("| {} |\n", fmt::join(cells, " | "));
  std::fflush(stdout);
}

std::string figure(double value) {
  return fmt::format("{:.{}f}", value, value < 10 ? 2 : (value < 100 ? 1 : 0));
}

std::string at_most(double measured, double target, const std::string& unit) {
  return fmt::format("≤ {}{}: {}", target, unit, measured <= target ? "met" : "MISSED");
}

std::string at_least(double measured, double target, const std::string& unit) {
  return fmt::format("≥ {}{}: {}", target, unit, measured >= target ? "met" : "MISSED");
}

void require_correct(bool correct, const std::string& what) {
  if (!correct) throw std::runtime_error("wrong result: " + what);
}

}  // namespace skerry::benchmarks
