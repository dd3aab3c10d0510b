// A plan in a few words, for a table that sets it beside a baseline.
#pragma once

#include <skerry/chain.hpp>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace skerry::baselines {

// A name for each stage with commas between, or one name where they all agree.
template <class Stage, class NameOf>
std::string stage_names(const std::vector<Stage>& stages, const NameOf& name_of) {
  std::string text = std::invoke(name_of, stages.front());
  if (std::ranges::count(stages, text, name_of) == std::ssize(stages)) return text;
  for (std::size_t k = 1; k < stages.size(); ++k) {
    text.append(", ").append(std::invoke(name_of, stages[k]));
  }
  return text;
}

inline std::string layouts_of(const std::vector<stage_plan>& stages) {
  return stage_names(stages, &stage_plan::layout);
}

}  // namespace skerry::baselines
