// Checks that the parts of one table agree, and finds the columns that a part keeps outside its
// rows.
#pragma once

#include "tables/layout.hpp"

namespace skerry::detail {

struct first_part {
  std::string file;
  // In sorted order, as a part may have its columns in any.
  name_list names;
  std::size_t width = 0;
  name_list id_names;
  column_type id_type;
};

// Fails unless `table` has the columns of `first`, with `ids` of the same names and kind. It
// becomes that if there is none. With no `ids`, it compares only the columns.
void check_part(std::shared_ptr<const first_part>& first, const table_layout& table,
                std::span<const std::size_t> ids, const input& content);

// The columns and values that folders such as `year=2020` give to the file at `path`.
std::vector<std::pair<std::string, std::string>> partitions_of(const std::string& path);

// The columns that were the index of a pandas frame, unless that only named the rows. pandas shows
// them first, and stores them last.
std::vector<std::size_t> index_columns(const table_layout& table);

// Fails if a partition, or an index that pandas saved as a range, is a column that `matters`. That
// is given the table's names with it as the last. Where ids are chosen by their place, an index
// always matters.
void check_hidden_columns(const table_layout& table, const input& content, bool goes_by_place,
                          const std::function<bool(const name_list&)>& matters);

}  // namespace skerry::detail
