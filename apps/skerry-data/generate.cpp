#include "skerry-data/generate.hpp"

#include "common/main.hpp"
#include "common/report.hpp"
#include "skerry-data/chain_files.hpp"
#include "skerry-data/graph_files.hpp"

#include <skerry/formats/detail/matrix_files.hpp>
#include <skerry/formats/detail/table_names.hpp>

namespace skerry::data {
namespace {

using app::usage_error;
using detail::has_extension;

datasets::spec parse(const std::string& text) {
  try {
    return datasets::parse_spec(text);
  } catch (const input_error& failure) {
    throw usage_error(failure.what());
  }
}

void check(const generate_options& chosen, const datasets::spec& spec) {
  const std::string& path = chosen.output;
  detail::check_table_name(
      "-o", path, spec.is_graph() ? ".mtx .npy " + std::string(detail::table_extensions) : ".mtx");
  if (chosen.ids != id_style::dense && (!spec.is_graph() || has_extension(path, ".mtx"))) {
    throw usage_error("--ids is for edge lists; Matrix Market numbers its rows from 1");
  }
  if (chosen.ids == id_style::text && has_extension(path, ".npy")) {
    throw usage_error("--ids text needs an edge list in text, not .npy");
  }
  const bool is_contacts = !spec.is_graph() && spec.kind != datasets::family::stencil;
  if (is_contacts && names_one_matrix(path)) {
    throw usage_error(chosen.spec + " is several Matrix Market files; give -o a folder");
  }
}

}  // namespace

void generate(const app::common_options& common, const generate_options& chosen) {
  const datasets::spec spec = parse(chosen.spec);
  check(chosen, spec);
  app::report report(common, common.host());
  spec.is_graph() ? write_graph(common, chosen, report) : write_chain(common, chosen, report);
}

}  // namespace skerry::data
