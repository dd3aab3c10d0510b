// Makes a reader take every chunk by its full rules.
#pragma once

#include <skerry/formats/detail/line_offload.hpp>

namespace skerry::test {

// Left unset, some formats would offload to the host. This one finds no line plain.
inline detail::offload_source no_offload() {
  return {.make = [](detail::line_form form) {
    form.lowest = 1;
    form.highest = {0, 0};
    form.texts.reset();
    return detail::offload_to_host({}).make(form);
  }};
}

}  // namespace skerry::test
