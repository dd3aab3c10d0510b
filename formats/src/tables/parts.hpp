// Checks that the parts of one table agree.
#pragma once

#include "tables/layout.hpp"

namespace skerry::detail {

struct first_part {
  std::string file;
  // In sorted order, as a part may have its columns in any.
  name_list names;
  std::size_t width = 0;
  column_type id_type;
};

// Fails unless `table` has the columns of `first`, with ids of the same kind. It becomes that if
// there is none.
void check_part(std::shared_ptr<const first_part>& first, const table_layout& table,
                const column_type& id_type, const input& content);

}  // namespace skerry::detail
