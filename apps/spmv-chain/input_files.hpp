// The files of a run, opened as far as their headers.
#pragma once

#include "spmv-chain/options.hpp"

#include <skerry/formats/detail/matrix_files.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <vector>

namespace skerry::spmv_chain {

template <class File>
struct basic_input_files {
  // `leading` are what a `File` takes before its path.
  explicit basic_input_files(const options& chosen, const auto&... leading) {
    using enum detail::plain_text;
    read_options reading = app::reader_options(chosen.common);
    if (!chosen.warns) reading.on_warning = nullptr;
    std::vector<std::string> opened;
    for (std::size_t k = 0; k + 1 < chosen.files.size(); ++k) {
      const stage_source given = chosen.stage_at(k, chosen.files.size() - 1);
      const std::string& path = chosen.files[given.matrix];
      const std::size_t matrix =
          std::ranges::find_if(opened, std::bind_front(same_file, path)) - opened.begin();
      stages.push_back({matrix, given.transposed});
      if (matrix < opened.size()) continue;
      opened.push_back(path);
      matrices.emplace_back(leading..., path, reading, refused);
    }
    if (!chosen.files.empty() && !chosen.x_is_ones())
      x.emplace(leading..., chosen.files.back(), reading, accepted);
    if (chosen.diagonal) diagonal.emplace(leading..., *chosen.diagonal, reading, accepted);
  }

  [[nodiscard]] bool any_is_complex() const {
    return std::ranges::any_of(matrices, &File::is_complex) || (x && x->is_complex()) ||
           (diagonal && diagonal->is_complex());
  }

  // Each once, however often and by whatever paths it was given.
  std::vector<File> matrices;
  std::vector<stage_source> stages;
  std::optional<File> x;
  std::optional<File> diagonal;

 private:
  static bool same_file(const std::string& a, const std::string& b) {
    std::error_code unknown;
    return a == b || (a != "-" && b != "-" && std::filesystem::equivalent(a, b, unknown));
  }
};

using input_files = basic_input_files<detail::matrix_file>;

}  // namespace skerry::spmv_chain
