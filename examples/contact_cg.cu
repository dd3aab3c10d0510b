// Solves a contact system, (D_T M_invD + E) gamma = b, by conjugate gradients on the GPU.
//
//   contact_cg [SPEC]      SPEC is a generator's, as in contacts:30000,joints=2,hubs=3
//
// Vectors and scalars stay on the device, so an iteration never waits for the host, and a batch of
// iterations is one launch of a CUDA graph. The host looks at the residual only between batches.
#include <skerry/chain.hpp>

#include <datasets/chains.hpp>

#include <thrust/iterator/counting_iterator.h>
#include <cub/device/device_reduce.cuh>

#include <cmath>
#include <cstdio>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

namespace {

using skerry::gpu;
using device_vector = skerry::array<double, gpu>;

constexpr double compliance = 0.05;  // Every item of E, which makes the system positive definite.
constexpr double tolerance = 1e-9;   // For the norm of the residual, relative to that of b.
constexpr int batch = 20;
constexpr int most_iterations = 5000;
constexpr int block_size = 256;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// Records what `enqueue` puts on a stream, to be launched any number of times.
template <class Work>
auto capture(cudaStream_t stream, const Work& enqueue) {
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  enqueue();
  check(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t runnable = nullptr;
  const cudaError_t status = cudaGraphInstantiate(&runnable, graph);
  cudaGraphDestroy(graph);
  check(status);
  return std::shared_ptr<CUgraphExec_st>(runnable, cudaGraphExecDestroy);
}

struct product_of_items {
  const double* a;
  const double* b;
  __host__ __device__ double operator()(int i) const { return a[i] * b[i]; }
};

// Dot products that leave their result on the device, and allocate nothing.
class dot_product {
 public:
  dot_product(const gpu& on, int size) : stream_(on.stream()), size_(size) {
    reduce({}, nullptr);  // Given no room, CUB only says how much it needs.
    room_ = {on, bytes_};
  }

  void operator()(const device_vector& a, const device_vector& b, device_vector& result) {
    reduce({a.data(), b.data()}, result.data());
  }

 private:
  void reduce(product_of_items items, double* result) {
    check(cub::DeviceReduce::TransformReduce(room_.data(), bytes_,
                                             thrust::counting_iterator<int>(0), result, size_,
                                             cuda::std::plus<>(), items, 0.0, stream_));
  }

  cudaStream_t stream_;
  int size_;
  std::size_t bytes_ = 0;
  skerry::array<std::byte, gpu> room_;
};

// A batch may run on after the residual has reached zero, and then nothing must move.
__device__ double ratio(const double* above, const double* below) {
  return *below == 0 ? 0 : *above / *below;
}

// Moves to the minimum along p, where q = A p.
__global__ void advance(int size, const double* r_dot_r, const double* p_dot_q, const double* p,
                        const double* q, double* gamma, double* r) {
  const auto i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= size) return;
  const double step = ratio(r_dot_r, p_dot_q);
  gamma[i] += step * p[i];
  r[i] -= step * q[i];
}

// Makes p conjugate to the directions before it.
__global__ void turn(int size, const double* r_dot_r, const double* old_r_dot_r, const double* r,
                     double* p) {
  const auto i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < size) p[i] = r[i] + ratio(r_dot_r, old_r_dot_r) * p[i];
}

struct solution {
  std::vector<double> gamma;
  int iterations = 0;
};

solution solve(const gpu& on, skerry::chain<double, gpu>& schur, const device_vector& e,
               const std::vector<double>& b) {
  const int size = schur.rows();
  const int blocks = size / block_size + 1;
  device_vector gamma = skerry::to_backend(on, std::vector<double>(size));
  device_vector r = skerry::to_backend(on, b);
  device_vector p = skerry::to_backend(on, b);
  device_vector q(on, size);
  device_vector p_dot_q(on, 1);
  device_vector r_dot_r(on, 1);
  device_vector old_r_dot_r(on, 1);
  dot_product dot(on, size);

  const auto iterate = [&] {
    schur.apply(p, q, {.diagonal = e});
    dot(p, q, p_dot_q);
    advance<<<blocks, block_size, 0, on.stream()>>>(size, r_dot_r.data(), p_dot_q.data(), p.data(),
                                                    q.data(), gamma.data(), r.data());
    std::swap(r_dot_r, old_r_dot_r);
    dot(r, r, r_dot_r);
    turn<<<blocks, block_size, 0, on.stream()>>>(size, r_dot_r.data(), old_r_dot_r.data(), r.data(),
                                                 p.data());
    check(cudaGetLastError());
  };
  const auto residual = [&] { return std::sqrt(skerry::to_host(on, r_dot_r).front()); };

  dot(r, r, r_dot_r);
  const double goal = tolerance * residual();
  static_assert(batch % 2 == 0, "a graph keeps addresses, so the swaps in it must cancel");
  const auto graph = capture(on.stream(), [&] {
    for (int k = 0; k < batch; ++k) iterate();
  });
  int iterations = 0;
  for (; iterations < most_iterations && residual() > goal; iterations += batch) {
    check(cudaGraphLaunch(graph.get(), on.stream()));
  }
  return {skerry::to_host(on, gamma), iterations};
}

double norm(const std::vector<double>& v) {
  return std::sqrt(std::inner_product(v.begin(), v.end(), v.begin(), 0.0));
}

bool run(const char* spec) {
  const skerry::cpu host;
  const auto system = skerry::datasets::generate_chain(host, spec);
  if (system.stages.size() != 2) throw std::runtime_error("SPEC must be contacts:N");
  const std::vector<double> b = skerry::to_host(host, system.x);
  const std::vector<double> e(b.size(), compliance);

  const gpu on;  // A solver that has a stream of its own writes gpu(device, stream).
  const auto m_inv_d = skerry::to_backend(on, system.stages[0].borrow());
  const auto d_t = skerry::to_backend(on, system.stages[1].borrow());
  skerry::chain<double, gpu> schur(on, {m_inv_d, d_t});
  const auto [gamma, iterations] = solve(on, schur, skerry::to_backend(on, e), b);

  // The iteration only updates its residual. The true one, b - A gamma, is computed afresh, on the
  // host and from the matrices as given.
  skerry::chain<double, skerry::cpu> plain(host, {system.stages[0], system.stages[1]},
                                           {.engine = skerry::chain_engine::csr});
  std::vector<double> r = b;
  plain.apply(gamma, r, {.alpha = -1, .beta = 1, .diagonal = e});
  const double residual = norm(r) / norm(b);
  std::printf("%d unknowns, %s: %d iterations, true residual %.1e\n", schur.rows(),
              schur.stages().front().layout.c_str(), iterations, residual);
  return residual <= 2 * tolerance;
}

}  // namespace

int main(int argc, char** argv) try {
  if (run(argc > 1 ? argv[1] : "contacts:30000,joints=2,hubs=3")) return 0;
  std::fputs("contact_cg: the iteration did not converge\n", stderr);
  return 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "contact_cg: %s\n", failure.what());
  return 1;
}
