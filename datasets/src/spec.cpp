#include <datasets/spec.hpp>
#include <skerry/error.hpp>

#include "densities.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <set>
#include <string>
#include <utility>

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
    {family::streets, "streets", 'W', 1, 46'340},
    {family::path, "path", 'S', 1, 30},
    {family::clusters, "clusters", 'S', 1, 30},
    {family::stencil, "stencil", 'W', 1, 430},
    {family::contacts, "contacts", 'N', 2, 13'000'000},
    {family::contacts_general, "contacts-general", 'N', 2, 13'000'000},
});

constexpr std::int64_t most_entries = std::numeric_limits<std::int32_t>::max();
constexpr const char* too_many_entries = "a generated matrix holds at most 2^31 - 1 entries";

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

std::int64_t scale(std::int64_t count, double factor) {
  return static_cast<std::int64_t>(static_cast<double>(count) * factor);
}

// The number that `digits` spell, for the part of `text` that `what` names.
std::int64_t parse_number(std::string_view text, const std::string& what, std::string_view digits,
                          std::int64_t smallest, std::int64_t largest) {
  std::int64_t number = -1;
  const char* end = std::to_address(digits.end());
  if (std::from_chars(std::to_address(digits.begin()), end, number).ptr != end ||
      number < smallest || number > largest) {
    refuse(text, what + " needs a whole number from " + std::to_string(smallest) + " to " +
                     std::to_string(largest));
  }
  return number;
}

// What comes before the first `separator`, and what comes after it.
std::pair<std::string_view, std::string_view> split(std::string_view text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  return {head, text.substr(std::min(text.size(), head.size() + 1))};
}

bool is_contacts(family kind) {
  return kind == family::contacts || kind == family::contacts_general;
}

// The entries of `D_T`, were every joint row to hold so many.
std::int64_t constraint_entries(const spec& shape, int entries_per_joint_row) {
  const std::int64_t rows = rows_per_contact * (scale(shape.size, contacts_per_sphere) +
                                                shape.hubs * contacts_per_hub(shape.size));
  return rows * 2 * freedoms_per_sphere + rows * shape.joints / 100 * entries_per_joint_row;
}

// Reads the list after the first comma of `text`.
void parse_contact_options(std::string_view text, spec& result) {
  constexpr std::int64_t most_hubs = 1000;
  std::set<std::string_view> given;
  for (auto comma = text.find(','); comma != text.npos; comma = text.find(',', comma + 1)) {
    const auto [name, digits] = split(split(text.substr(comma + 1), ',').first, '=');
    if (name == "joints") {
      result.joints = parse_number(text, "joints=P, a percentage,", digits, 0, 100);
    } else if (name == "hubs") {
      result.hubs = parse_number(text, "hubs=H", digits, 0, std::min(most_hubs, result.size / 2));
    } else {
      refuse(text, "the options are joints=P and hubs=H");
    }
    if (!given.insert(name).second) refuse(text, std::string(name) + " is given twice");
  }
  if (constraint_entries(result, 2 * freedoms_per_sphere) > most_entries) {
    refuse(text, too_many_entries);
  }
}

spec parse(std::string_view text, bool graphs_only) {
  const auto [name, parameters] = split(text, ':');
  const auto* rule = std::ranges::find(rules, name, &family_rule::name);
  if (rule == rules.end() || (graphs_only && !spec{rule->kind}.is_graph())) {
    refuse(text,
           (graphs_only ? "the graphs are " : "the generators are ") + list_families(graphs_only));
  }
  const std::string_view digits =
      is_contacts(rule->kind) ? split(parameters, ',').first : parameters;
  spec result{rule->kind, parse_number(text, usage(*rule), digits, rule->smallest, rule->largest)};
  if (is_contacts(result.kind)) parse_contact_options(text, result);
  return result;
}

}  // namespace

bool spec::is_graph() const { return kind != family::stencil && !is_contacts(kind); }

std::int64_t spec::vertices() const {
  if (kind == family::grid || kind == family::streets) return size * size;
  if (kind == family::stencil) return size * size * size;
  return is_graph() ? std::int64_t{1} << size : size;
}

std::int64_t spec::approximate_entries() const {
  constexpr double groups_per_vertex = 2.0 / (smallest_group + largest_group);
  constexpr int entries_per_joint_row = 9;
  switch (kind) {
    case family::rmat:
    case family::uniform:
      return edges_per_vertex * vertices();
    case family::grid:
      return scale(2 * size * (size - 1), grid_kept_fraction);
    case family::streets:
      return 2 * size * (size - 1);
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
  return 2 * constraint_entries(*this, entries_per_joint_row);
}

spec parse_spec(std::string_view text) { return parse(text, /*graphs_only=*/false); }

spec parse_graph_spec(std::string_view text) { return parse(text, /*graphs_only=*/true); }

spec parse_chain_spec(std::string_view text) {
  const spec result = parse_spec(text);
  if (result.is_graph() && result.approximate_entries() > most_entries) {
    refuse(text, too_many_entries);
  }
  return result;
}

}  // namespace skerry::datasets
