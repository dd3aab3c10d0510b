// Benchmark results as Markdown tables, a row at a time.
#pragma once

#include <initializer_list>
#include <string>

namespace skerry::benchmarks {

void print_heading(const std::string& title, std::initializer_list<std::string> columns);
void print_row(std::initializer_list<std::string> cells);

// A number to three significant digits, or whole where it has more.
std::string figure(double value);

// A target, and whether the measured value meets it.
std::string at_most(double measured, double target, const std::string& unit = "");
std::string at_least(double measured, double target, const std::string& unit = "");

// Throws unless a result was right.
void require_correct(bool correct, const std::string& what);

}  // namespace skerry::benchmarks
