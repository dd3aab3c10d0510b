#include <datasets/spec.hpp>
#include <skerry/error.hpp>

#include "densities.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <string>

namespace skerry::datasets {
namespace {

struct family_rule {
  family kind;
  std::string_view name;
  char parameter;
  std::int64_t smallest;
  // The largest size whose vertices, and whose nonzeros in one stage, have 32-bit numbers.
  std::int64_t largest;
};

constexpr auto rules = std::to_array<family_rule>({
    {family::rmat, "rmat", 'S', 1, 30},
    {family::uniform, "uniform", 'S', 1, 30},
    {family::grid, "grid", 'W', 1, 46'340},
    {family::path, "path", 'S', 1, 30},
    {family::clusters, "clusters", 'S', 1, 30},
    {family::stencil, "stencil", 'W', 1, 430},
    {family::contacts, "contacts", 'N', 2, 13'000'000},
    {family::contacts_general, "contacts-general", 'N', 2, 13'000'000},
});

std::string usage(const family_rule& rule) { return std::string(rule.name) + ':' + rule.parameter; }

std::string list_families(bool graphs_only) {
  std::string list;
  for (const family_rule& rule : rules) {
    if (graphs_only && !spec{rule.kind}.is_graph()) continue;
    list += (list.empty() ? "" : ", ") + usage(rule);
  }
  return list;
}

[[noreturn]] void refuse(std::string_view text, const std::string& cause) {
  throw input_error("cannot generate '" + std::string(text) + "': " + cause);
}

spec parse(std::string_view text, bool graphs_only) {
  const std::string_view name = text.substr(0, text.find(':'));
  const auto* rule = std::ranges::find(rules, name, &family_rule::name);
  if (rule == rules.end() || (graphs_only && !spec{rule->kind}.is_graph())) {
    refuse(text,
           (graphs_only ? "the graphs are " : "the generators are ") + list_families(graphs_only));
  }
  const std::string_view digits = text.substr(std::min(text.size(), name.size() + 1));
  spec result{rule->kind};
  const char* end = std::to_address(digits.end());
  if (std::from_chars(std::to_address(digits.begin()), end, result.size).ptr != end ||
      result.size < rule->smallest || result.size > rule->largest) {
    refuse(text, usage(*rule) + " needs a whole number from " + std::to_string(rule->smallest) +
                     " to " + std::to_string(rule->largest));
  }
  return result;
}

std::int64_t scale(std::int64_t count, double factor) {
  return static_cast<std::int64_t>(static_cast<double>(count) * factor);
}

}  // namespace

bool spec::is_graph() const {
  return kind != family::stencil && kind != family::contacts && kind != family::contacts_general;
}

std::int64_t spec::vertices() const {
  if (kind == family::grid) return size * size;
  if (kind == family::stencil) return size * size * size;
  return is_graph() ? std::int64_t{1} << size : size;
}

std::int64_t spec::approximate_entries() const {
  constexpr double groups_per_vertex = 2.0 / (smallest_group + largest_group);
  constexpr int entries_per_contact = rows_per_contact * 2 * freedoms_per_sphere;
  switch (kind) {
    case family::rmat:
    case family::uniform:
      return edges_per_vertex * vertices();
    case family::grid:
      return scale(2 * size * (size - 1), grid_kept_fraction);
    case family::path:
      return vertices() - 1;
    case family::clusters:
      return scale(vertices(), (1 - groups_per_vertex) * (1 + extra_edge_fraction));
    case family::stencil:
      return stencil_points * vertices();
    case family::contacts:
    case family::contacts_general:
      break;
  }
  return scale(size, 2 * entries_per_contact * contacts_per_sphere);
}

spec parse_spec(std::string_view text) { return parse(text, /*graphs_only=*/false); }

spec parse_graph_spec(std::string_view text) { return parse(text, /*graphs_only=*/true); }

spec parse_chain_spec(std::string_view text) {
  const spec result = parse_spec(text);
  if (result.is_graph() &&
      result.approximate_entries() > std::numeric_limits<std::int32_t>::max()) {
    refuse(text, "a generated matrix holds at most 2^31 - 1 entries");
  }
  return result;
}

}  // namespace skerry::datasets
