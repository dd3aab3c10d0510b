// A small chain in files, and spmv-chain on one back end.
#pragma once

#include <skerry/formats/matrices.hpp>

#include "apps/process.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

#include <string>
#include <vector>

namespace skerry::test {

using arguments = std::vector<std::string>;

inline constexpr const char* real_banner = "%%MatrixMarket matrix coordinate real general\n";

// [1 0 2; 0 3 0] and [1 1; 2 0; 0 -1; 0 0], which take (1, 2, 3) to (7, 6) and (13, 14, -6, 0).
struct small_chain {
  scratch_folder folder;
  std::string a = folder.write("a.mtx", std::string(real_banner) + "2 3 3\n1 1 1\n1 3 2\n2 2 3\n");
  std::string b =
      folder.write("b.mtx", std::string(real_banner) + "4 2 4\n1 1 1\n1 2 1\n2 1 2\n3 2 -1\n");
  std::string x = folder.write("x.txt", "1\n2\n3\n");
  std::string y = folder.path() / "y.mtx";

  // x[j] = 1 + (j mod 7) / 8, for a size from a table.
  [[nodiscard]] std::string write_vector(const std::string& size) const {
    std::string text;
    for (int j = 0; j < std::stoi(size); ++j) text += std::to_string(1 + (j % 7) / 8.0) + "\n";
    return folder.write(size, text);
  }

  template <scalar T = double>
  [[nodiscard]] std::vector<T> result() const {
    return to_host(cpu(1), read_dense<T>(y).values);
  }
};

template <class B>
class spmv_chain_fixture : public backend_test<B>, protected small_chain {
 protected:
  static arguments command(arguments given) {
    given.insert(given.begin(), {"spmv-chain", "--backend", std::string(B::name)});
    return given;
  }
  static outcome spmv_chain(const arguments& given) { return run_app(command(given)); }
};

}  // namespace skerry::test
