#include "skerry-data/chain_files.hpp"

#include "common/console.hpp"
#include "common/text.hpp"

#include <datasets/chains.hpp>
#include <skerry/formats/detail/matrix_files.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>

namespace skerry::data {
namespace {

namespace fs = std::filesystem;
using output_files = std::deque<detail::output_file>;

void make_folder(const std::string& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) throw error(fmt::format("{}: cannot make the folder: {}", path, failure.message()));
}

// One for each stage, then one for the vector unless a single matrix was asked for.
output_files open_outputs(const std::string& path, const datasets::generated_chain& chain) {
  output_files files;
  if (names_one_matrix(path)) {
    files.emplace_back(path);
    return files;
  }
  for (const std::string& name : chain.names) files.emplace_back(fs::path(path) / (name + ".mtx"));
  files.emplace_back(fs::path(path) / (chain.x_name + ".mtx"));
  return files;
}

std::optional<std::string> read_back(const cpu& host, const datasets::generated_chain& chain,
                                     const output_files& files) {
  read_options options;
  options.threads = host.threads();
  const auto holds_its_part = [&](std::size_t k) {
    using std::ranges::equal;
    const std::string path = files[k].draft_path();
    if (k == chain.stages.size()) return equal(read_dense<double>(path, options).values, chain.x);
    const auto read = to_csr(host, read_matrix<double>(path, options).borrow());
    const auto& written = chain.stages[k];
    return read.columns == written.columns && equal(read.offsets, written.offsets) &&
           equal(read.column_indices, written.column_indices) && equal(read.values, written.values);
  };
  for (std::size_t k = 0; k < files.size(); ++k) {
    if (!holds_its_part(k)) return files[k].path() + " reads back as other values";
  }
  return std::nullopt;
}

}  // namespace

bool names_one_matrix(const std::string& path) {
  std::error_code missing;
  return path == "-" || detail::has_extension(path, ".mtx") || fs::is_other(path, missing);
}

void write_chain(const app::common_options& common, const generate_options& chosen,
                 app::report& report) {
  const cpu host = common.host();
  if (!names_one_matrix(chosen.output)) make_folder(chosen.output);
  const datasets::generated_chain chain = datasets::generate_chain(host, chosen.spec, chosen.seed);
  output_files files = open_outputs(chosen.output, chain);

  for (std::size_t k = 0; k < chain.stages.size(); ++k) {
    const auto& stage = chain.stages[k];
    const std::int64_t nonzeros = std::ssize(stage.values);
    if (!common.quiet) app::show_progress("writing " + files[k].path());
    detail::write_matrix(host, files[k], stage.borrow());
    report["stages"].push_back({{"rows", stage.rows}, {"cols", stage.columns}, {"nnz", nonzeros}});
    report.line(k == 0 ? "wrote" : "",
                fmt::format("{}: {} x {}, {}", files[k].path(), app::with_commas(stage.rows),
                            app::with_commas(stage.columns),
                            app::counted(nonzeros, "nonzero", "nonzeros")));
  }
  if (files.size() > chain.stages.size()) {
    const index_t rows = chain.stages.front().columns;
    detail::write_dense<double>(host, files.back(), {rows, 1, chain.x});
    report.line("", fmt::format("{}: {} x 1", files.back().path(), app::with_commas(rows)));
  }
  if (common.verify) report.verified("the files read back", read_back(host, chain, files));
  report.print(files.front().is_standard_output());
  // No older file is replaced until nothing else can fail.
  std::vector<detail::output_file*> all;
  for (detail::output_file& file : files) all.push_back(&file);
  detail::output_file::commit_together(all);
}

}  // namespace skerry::data
