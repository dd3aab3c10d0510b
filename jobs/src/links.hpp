// What holds the components together: the spanning forest, and a path in it.
#pragma once

#include "forest_builder.hpp"

#include <skerry/detail/id_labels.hpp>
#include <skerry/formats/detail/id_text.hpp>

namespace skerry::detail {

class links {
 public:
  // Keeps references to `request` and `ids`.
  links(const components_request& request, const id_labels& ids, std::vector<placed_edge> forest);

  // Throws `input_error` if either id is no vertex.
  [[nodiscard]] id_path path_between(const std::pair<std::string, std::string>& typed_ids,
                                     id_rules rules) const;
  // A row for each edge. It does not commit the file.
  void write(const column_type& id_type, output_file& file) const;
  void keep_in(components_result& result) const;

 private:
  const components_request& request_;
  const id_labels& ids_;
  // Its ends are places among the ids.
  std::vector<placed_edge> forest_;
};

}  // namespace skerry::detail
