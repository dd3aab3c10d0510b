#include "graphs/column_names.hpp"

#include "text/tokens.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

namespace skerry::detail {
namespace {

// What the rest of a name must be, beside the word that tells the two ends apart.
enum class stem_rule : std::uint8_t {
  any,       // source, from_node, name_l
  entity,    // node1, protein_a
  if_first,  // start_id anywhere, but a bare start only in the first columns
};

// Ends are named by a word from each list, at the front or the back of one stem.
struct naming {
  std::string_view first;
  std::string_view second;
  stem_rule rule;
};

// Earlier namings are preferred.
constexpr std::array namings{
    naming{"source src from origin", "target tgt trg dst dest destination to", stem_rule::any},
    naming{"_l", "_r", stem_rule::any},
    naming{"1", "2", stem_rule::entity},
    naming{"a", "b", stem_rule::entity},
    naming{"_x", "_y", stem_rule::entity},
    naming{"left ltable", "right rtable", stem_rule::if_first},
    naming{"start", "end", stem_rule::if_first},
    naming{"head", "tail", stem_rule::if_first},
    naming{"parent", "child", stem_rule::if_first},
    naming{"sender", "receiver recipient", stem_rule::if_first},
    naming{"citing", "cited", stem_rule::if_first},
    naming{"follower", "followee followed", stem_rule::if_first},
    naming{"u", "v", stem_rule::if_first},
    naming{"i", "j", stem_rule::if_first},
};
constexpr std::size_t unmistakable_namings = 2;
constexpr std::size_t longest_name = 64;

// Lower case, with `_` for each mark between words.
std::string normal_form(std::string_view name) {
  std::string result = name.size() <= longest_name ? lower_case(trimmed(name)) : "";
  std::ranges::replace_if(result, [](char c) { return contains(" .-:", c); }, '_');
  return result.erase(0, result.find_first_not_of('_'));
}

// A column whose name holds one of a naming's words, and the name without that word.
struct end_column {
  std::size_t column;
  std::string stem;
};

std::vector<end_column> columns_with(std::span<const std::string> names, std::string_view words) {
  std::vector<end_column> found;
  for (std::string_view word; !(word = take_word(words)).empty();) {
    for (std::size_t column = 0; column < names.size(); ++column) {
      const std::string_view name = names[column];
      if (!name.starts_with(word) && !name.ends_with(word)) continue;
      std::string stem(name.starts_with(word) ? name.substr(word.size())
                                              : name.substr(0, name.size() - word.size()));
      std::erase(stem, '_');
      found.push_back({column, std::move(stem)});
    }
  }
  return found;
}

bool names_an_id(std::string_view stem) {
  return stem.ends_with("id") || is_one_of(stem, {"node", "vertex", "key"});
}

bool names_an_entity(std::string_view stem) {
  return names_an_id(stem) ||
         is_one_of(stem, {"v", "name", "user", "person", "author", "actor", "record", "item",
                          "entity", "gene", "protein", "interactor", "word", "character"});
}

bool names_an_attribute(std::string_view stem) {
  constexpr std::array attributes{"date", "time", "year", "valid", "type", "dataset", "weight"};
  return std::ranges::any_of(attributes, [&](auto word) { return contains(stem, word); });
}

// How well two columns fit a naming: 0 not at all, 1 by a stem they share, 2 as ids.
int fit(const end_column& first, const end_column& second, stem_rule rule) {
  const std::string& stem = first.stem;
  const auto bare_or_id = [](const std::string& each) { return each.empty() || names_an_id(each); };
  if (first.column == second.column) return 0;
  if (rule == stem_rule::any && bare_or_id(stem) && bare_or_id(second.stem)) return 2;
  if (stem != second.stem) return 0;
  if (names_an_id(stem)) return 2;
  if (rule == stem_rule::any) return names_an_attribute(stem) ? 0 : 1;
  if (rule == stem_rule::entity) return names_an_entity(stem) ? 1 : 0;
  return stem.empty() && first.column + second.column == 1 ? 1 : 0;
}

}  // namespace

std::optional<named_ends> find_named_ends(std::span<const std::string> names) {
  std::vector<std::string> normal(names.size());
  std::ranges::transform(names, normal.begin(), normal_form);
  std::optional<named_ends> best;
  int best_fit = 0;
  for (std::size_t index = 0; index < namings.size(); ++index) {
    const naming& each = namings[index];
    const auto seconds = columns_with(normal, each.second);
    for (const end_column& first : columns_with(normal, each.first)) {
      for (const end_column& second : seconds) {
        const int score = fit(first, second, each.rule);
        if (score <= best_fit) continue;
        best_fit = score;
        best = {{first.column, second.column}, index < unmistakable_namings && score == 2};
      }
    }
  }
  return best;
}

}  // namespace skerry::detail
