#include "spmv-chain-mpi/share.hpp"

#include "spmv-chain/shapes.hpp"

#include <skerry/distributed/chain.hpp>
#include <skerry/distributed/detail/entries.hpp>

#include <map>
#include <numeric>

namespace skerry::spmv_chain {
namespace {

using detail::block_layout;
using detail::shared_matrix_file;

template <scalar T>
coo_view<T, cpu> turned(coo_view<T, cpu> entries) {
  return {entries.columns, entries.rows, entries.column_indices, entries.row_indices,
          entries.values};
}

template <scalar T>
class share_loader {
 public:
  share_loader(const options& chosen, const detail::team& all)
      : chosen_(chosen), all_(all), shapes_(chosen), budget_(chosen, sizeof(T)) {}

  problem<T> load(shared_files& files) && {
    const coo_matrix<T, cpu> x = chosen_.generate ? generate() : read(files);
    shapes_.check_power();
    const block_layout rows = shapes_.rows() == shapes_.columns()
                                  ? block_layout::of_sizes(all_.ranks, result_.rows)
                                  : block_layout::even(all_.ranks.size(), shapes_.columns());
    result_.x = own_rows(x, rows);
    if (chosen_.x_is_ones()) std::ranges::fill(result_.x.values, T{1});
    if (files.diagonal) result_.diagonal = own_rows(read_diagonal(*files.diagonal), rows).values;
    result_.finish(chosen_);
    return std::move(result_);
  }

 private:
  // These two return this rank's entries of X.

  coo_matrix<T, cpu> read(shared_files& files) {
    coo_matrix<T, cpu> x;
    std::map<std::size_t, coo_matrix<T, cpu>> still_needed;
    for (auto stage = files.stages.begin(); stage != files.stages.end(); ++stage) {
      shared_matrix_file& file = files.matrices[stage->matrix];
      const auto [place, is_new] = still_needed.try_emplace(stage->matrix);
      coo_matrix<T, cpu>& entries = place->second;
      if (is_new) entries = file.read_share<T>();
      const named_shape stored{file.name(), {entries.rows, entries.columns}};
      shapes_.add_stage(stored, stage->transposed);
      if (stage == files.stages.begin()) {
        x = files.x ? read_x(*files.x) : coo_matrix<T, cpu>{shapes_.columns(), 1, {}, {}, {}};
        if (!files.x) budget(stored, x.rows, 1);
      }
      const index_t x_columns = shapes_.as_columns({x.rows, x.columns}).columns;
      budget(stored, shapes_.rows(), x_columns);
      // Rank 0 gathers y.
      if (stage + 1 == files.stages.end() && all_.ranks.rank() == 0)
        budget_.add(stored, shapes_.rows(), x_columns);
      add_block(*stage, entries.borrow());
      if (std::ranges::count(stage + 1, files.stages.end(), stage->matrix, &stage_source::matrix) ==
          0)
        still_needed.erase(place);
    }
    return x;
  }

  // The generators make whole matrices, so rank 0 stands in for a reader.
  coo_matrix<T, cpu> generate() {
    const bool makes = all_.ranks.rank() == 0;
    problem<T> whole = makes ? generate_problem<T>(chosen_) : problem<T>{};
    const std::int64_t stages = detail::largest(all_.ranks, std::ssize(whole.stages));
    for (std::size_t k = 0; std::cmp_less(k, stages); ++k) {
      coo_matrix<T, cpu> entries;
      if (makes) {
        entries = std::visit([&](auto csr) { return to_coo(all_.host, csr.borrow()); },
                             std::move(whole.matrices[k]));
      }
      entries.rows = static_cast<index_t>(detail::largest(all_.ranks, entries.rows));
      entries.columns = static_cast<index_t>(detail::largest(all_.ranks, entries.columns));
      const stage_source stage{k, chosen_.stage_at(k, stages).transposed};
      shapes_.add_stage({"", {entries.rows, entries.columns}}, stage.transposed);
      add_block(stage, entries.borrow());
      if (makes) result_.names.back() = whole.names[k];
    }
    const std::size_t size = whole.x.values.size();
    coo_matrix<T, cpu> x{
        shapes_.columns(), 1, {all_.host, size}, {all_.host, size}, std::move(whole.x.values)};
    std::iota(x.row_indices.begin(), x.row_indices.end(), 0);
    std::ranges::fill(x.column_indices, 0);
    return x;
  }

  void add_block(stage_source source, coo_view<T, cpu> entries) {
    const auto [place, is_new] =
        blocks_.try_emplace({source.matrix, source.transposed}, result_.matrices.size());
    if (is_new) {
      result_.matrices.emplace_back(
          distributed::to_row_block(all_.ranks, all_.host,
                                    source.transposed ? turned(entries) : entries)
              .matrix);
    }
    result_.stages.push_back({place->second});
    result_.names.push_back(shapes_.last_name());
    result_.rows =
        std::visit([](const auto& csr) { return csr.rows; }, result_.matrices[place->second]);
  }

  coo_matrix<T, cpu> read_x(shared_matrix_file& file) {
    if (const auto declared = file.shape()) shapes_.fit_x({file.name(), *declared});
    coo_matrix<T, cpu> x = file.read_share<T>();
    const named_shape found{file.name(), {x.rows, x.columns}};
    const detail::matrix_shape fitted = shapes_.fit_x(found);
    if (fitted.columns == 0) throw input_error(file.name(), 0, "there is no column to multiply");
    budget(found, fitted.rows, fitted.columns);
    return x;
  }

  coo_matrix<T, cpu> read_diagonal(shared_matrix_file& file) {
    if (const auto declared = file.shape()) shapes_.check_diagonal({file.name(), *declared});
    coo_matrix<T, cpu> diagonal = file.read_share<T>();
    shapes_.check_diagonal({file.name(), {diagonal.rows, diagonal.columns}});
    return diagonal;
  }

  // A node has the rows of all its ranks.
  void budget(const named_shape& owner, double rows, double columns) {
    budget_.add(owner, rows * all_.ranks.local_size() / all_.ranks.size(), columns);
  }

  [[nodiscard]] dense_matrix<T> own_rows(const coo_matrix<T, cpu>& vectors,
                                         const block_layout& rows) const {
    const bool is_row = shapes_.as_columns({vectors.rows, vectors.columns}).rows != vectors.rows;
    const coo_view<T, cpu> entries = is_row ? turned(vectors.borrow()) : vectors.borrow();
    return detail::to_dense(all_.host, detail::deal_entries(all_, entries, rows));
  }

  const options& chosen_;
  const detail::team& all_;
  problem<T> result_;
  chain_shapes shapes_;
  vector_budget budget_;
  // The place in the result of each matrix, as it is or transposed.
  std::map<std::pair<std::size_t, bool>, std::size_t> blocks_;
};

}  // namespace

template <scalar T>
problem<T> load_share(const options& chosen, const detail::team& all, shared_files files) {
  return share_loader<T>(chosen, all).load(files);
}

#define SPMV_CHAIN_INSTANTIATE(T) \
  template problem<T> load_share(const options&, const detail::team&, shared_files);
SPMV_CHAIN_FOR_EACH_SCALAR(SPMV_CHAIN_INSTANTIATE)

}  // namespace skerry::spmv_chain
