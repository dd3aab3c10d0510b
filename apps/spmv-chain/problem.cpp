#include "spmv-chain/problem.hpp"

#include "spmv-chain/shapes.hpp"

#include <datasets/chains.hpp>

#include <algorithm>
#include <utility>

namespace skerry::spmv_chain {
namespace {

using detail::matrix_file;
using detail::matrix_shape;

template <scalar T>
array<T, cpu> convert(const cpu& host, array<double, cpu> values) {
  if constexpr (std::same_as<T, double>) {
    return values;
  } else {
    using real = decltype(std::real(T{}));
    array<T, cpu> result(host, values.size());
    std::ranges::transform(values, result.begin(), [](double v) { return static_cast<real>(v); });
    return result;
  }
}

template <scalar T>
class problem_loader {
 public:
  explicit problem_loader(const options& chosen)
      : chosen_(chosen), shapes_(chosen), budget_(chosen, sizeof(T)) {}

  problem<T> load(input_files& files) && {
    if (chosen_.generate) generate(*chosen_.generate);
    if (!chosen_.generate) read(files);
    shapes_.check_power();
    if (files.diagonal) read_diagonal(*files.diagonal);
    result_.finish(chosen_);
    return std::move(result_);
  }

 private:
  // A matrix is read before its shape is judged, because a fault inside it says more.
  void read(input_files& files) {
    std::vector<matrix_shape> shapes;
    for (const stage_source& source : files.stages) {
      matrix_file& file = files.matrices[source.matrix];
      std::optional<coo_matrix<T, cpu>> entries;
      if (source.matrix == shapes.size()) {
        entries = file.read_sparse<T>();
        shapes.push_back({entries->rows, entries->columns});
      }
      const named_shape stored{file.name(), shapes[source.matrix]};
      add_stage(source, stored);
      if (result_.stages.size() == 1) files.x ? read_x(*files.x) : make_ones(stored);
      budget_.add(stored, shapes_.rows(), result_.x.columns);
      if (entries) result_.matrices.push_back(compress(std::move(*entries)));
    }
  }

  void generate(const std::string& spec) {
    const cpu host = chosen_.common.host();
    datasets::generated_chain chain = datasets::generate_chain(host, spec, chosen_.seed);
    check_transposed(chosen_, chain.stages.size());
    result_.x = {chain.stages.front().columns, 1, convert<T>(host, std::move(chain.x))};
    for (std::size_t k = 0; k < chain.stages.size(); ++k) {
      const stage_source given = chosen_.stage_at(k, chain.stages.size());
      csr_matrix<double, cpu>& stage = chain.stages[given.matrix];
      add_stage({k, given.transposed}, {chain.names[given.matrix], {stage.rows, stage.columns}});
      if (k == 0) shapes_.fit_x({chain.x_name, {result_.x.rows, 1}});
      result_.matrices.emplace_back(csr_matrix<T, cpu>{
          stage.rows, stage.columns, std::move(stage.offsets), std::move(stage.column_indices),
          convert<T>(host, std::move(stage.values))});
    }
  }

  void add_stage(stage_source source, const named_shape& stored) {
    shapes_.add_stage(stored, source.transposed);
    result_.stages.push_back(source);
    result_.rows = shapes_.rows();
    result_.names.push_back(shapes_.last_name());
  }

  void make_ones(const named_shape& first) {
    budget_.add(first, shapes_.columns(), 1);
    result_.x = {shapes_.columns(), 1, array<T, cpu>(chosen_.common.host(), shapes_.columns())};
    std::ranges::fill(result_.x.values, T{1});
  }

  void read_x(matrix_file& file) {
    if (const auto declared = file.shape()) {
      const matrix_shape fitted = shapes_.fit_x({file.name(), *declared});
      budget_.add({file.name(), *declared}, fitted.rows, fitted.columns);
    }
    dense_matrix<T>& x = result_.x = file.read_dense<T>();
    const matrix_shape fitted = shapes_.fit_x({file.name(), {x.rows, x.columns}});
    if (fitted.columns == 0) throw input_error(file.name(), 0, "there is no column to multiply");
    x.rows = fitted.rows;
    x.columns = fitted.columns;
  }

  void read_diagonal(matrix_file& file) {
    if (const auto declared = file.shape()) {
      shapes_.check_diagonal({file.name(), *declared});
      budget_.add({file.name(), *declared}, shapes_.rows(), 1);
    }
    dense_matrix<T> diagonal = file.read_dense<T>();
    shapes_.check_diagonal({file.name(), {diagonal.rows, diagonal.columns}});
    result_.diagonal = std::move(diagonal.values);
  }

  [[nodiscard]] any_csr<T, cpu> compress(coo_matrix<T, cpu> entries) const {
    const cpu host = chosen_.common.host();
    if (std::in_range<std::int32_t>(entries.values.size())) return to_csr(host, std::move(entries));
    return to_csr<std::int64_t>(host, std::move(entries));
  }

  const options& chosen_;
  problem<T> result_;
  chain_shapes shapes_;
  vector_budget budget_;
};

}  // namespace

template <scalar T>
problem<T> load_problem(const options& chosen, input_files files) {
  return problem_loader<T>(chosen).load(files);
}

#define SPMV_CHAIN_INSTANTIATE(T) template problem<T> load_problem(const options&, input_files);
SPMV_CHAIN_FOR_EACH_SCALAR(SPMV_CHAIN_INSTANTIATE)
#undef SPMV_CHAIN_INSTANTIATE

}  // namespace skerry::spmv_chain
