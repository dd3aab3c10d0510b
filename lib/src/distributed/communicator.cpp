#include "distributed/communicator_state.hpp"

#include <skerry/error.hpp>

#if SKERRY_HAS_CUDA
#include <cuda_runtime_api.h>
#endif
#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <vector>

namespace skerry {
namespace detail {
namespace {

// An exception in a form that can be sent.
struct failure_notice {
  enum kind : std::uint8_t { other, usage, input, backend, memory, device };

  std::int64_t type = other;
  std::int64_t line = 0;
  std::string file{};
  std::string cause{};

  static failure_notice of(const std::exception_ptr& failure) {
    try {
      std::rethrow_exception(failure);
    } catch (const usage_error& thrown) {
      return {usage, thrown.line(), thrown.file(), thrown.cause()};
    } catch (const input_error& thrown) {
      return {input, thrown.line(), thrown.file(), thrown.cause()};
    } catch (const backend_unavailable& thrown) {
      return {.type = backend, .cause = thrown.what()};
    } catch (const out_of_memory& thrown) {
      return {.type = memory, .cause = thrown.what()};
    } catch (const std::bad_alloc&) {
      return {.type = memory, .cause = "out of memory"};
    } catch (const device_error& thrown) {
      return {.type = device, .cause = thrown.what()};
    } catch (const std::exception& thrown) {
      return {.cause = thrown.what()};
    } catch (...) {
      return {.cause = "a rank threw an exception of unknown type"};
    }
  }

  void broadcast(int sender, MPI_Comm ranks) {
    std::array<std::int64_t, 4> numbers{type, line, std::ssize(file), std::ssize(cause)};
    MPI_Bcast(numbers.data(), numbers.size(), MPI_INT64_T, sender, ranks);
    type = numbers[0];
    line = numbers[1];
    file.resize(numbers[2]);
    cause.resize(numbers[3]);
    for (std::string* text : {&file, &cause}) {
      MPI_Bcast(text->data(), static_cast<int>(text->size()), MPI_CHAR, sender, ranks);
    }
  }

  [[nodiscard]] std::exception_ptr exception() const {
    if (type == usage) return std::make_exception_ptr(usage_error(file, line, cause));
    if (type == input) return std::make_exception_ptr(input_error(file, line, cause));
    if (type == backend) return std::make_exception_ptr(backend_unavailable(cause));
    if (type == memory) return std::make_exception_ptr(out_of_memory(cause));
    if (type == device) return std::make_exception_ptr(device_error(cause));
    return std::make_exception_ptr(error(cause));
  }
};

int count_sharing_cores(MPI_Comm node, int ranks) {
  cpu_set_t own{};
  sched_getaffinity(0, sizeof(own), &own);
  std::vector<cpu_set_t> all(ranks);
  MPI_Allgather(&own, sizeof(own), MPI_BYTE, all.data(), sizeof(own), MPI_BYTE, node);
  return static_cast<int>(
      std::ranges::count_if(all, [&](const cpu_set_t& other) { return CPU_EQUAL(&own, &other); }));
}

}  // namespace

communicator_state::communicator_state(MPI_Comm given) {
  MPI_Comm_dup(given, &handle);
  MPI_Comm_set_errhandler(handle, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(handle, &rank);
  MPI_Comm_size(handle, &size);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(handle, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &local_rank);
  MPI_Comm_size(node, &local_size);
  sharing_cores = count_sharing_cores(node, local_size);
  MPI_Comm_free(&node);
}

communicator_state::~communicator_state() {
  int finished = 0;
  MPI_Finalized(&finished);
  if (finished == 0) MPI_Comm_free(&handle);
}

std::int64_t communicator_state::roll_call(std::int64_t number, const std::exception_ptr& failure) {
  // Counted from the end, the lowest rank that failed is the largest.
  std::array<std::int64_t, 2> answers{number, failure ? size - rank : 0};
  MPI_Allreduce(MPI_IN_PLACE, answers.data(), answers.size(), MPI_INT64_T, MPI_MAX, handle);
  if (answers[1] == 0) return answers[0];

  const int failed = size - static_cast<int>(answers[1]);
  failure_notice notice = rank == failed ? failure_notice::of(failure) : failure_notice{};
  notice.broadcast(failed, handle);
  common_failure = notice.exception();
  std::rethrow_exception(common_failure);
}

communicator_state& state_of(const distributed::communicator& ranks) noexcept {
  return *ranks.state_;
}

}  // namespace detail

namespace distributed {

communicator::communicator(MPI_Comm ranks)
    : state_(std::make_shared<detail::communicator_state>(ranks)) {}

int communicator::rank() const noexcept { return state_->rank; }
int communicator::size() const noexcept { return state_->size; }
int communicator::local_rank() const noexcept { return state_->local_rank; }
int communicator::local_size() const noexcept { return state_->local_size; }
std::int64_t communicator::bytes_sent() const noexcept { return state_->bytes_sent; }

cpu communicator::local_cpu() const {
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return {};
  return cpu(std::max(1, cpu().threads() / state_->sharing_cores));
}

#if SKERRY_HAS_CUDA
gpu communicator::local_gpu(int first) const {
  int count = 0;
  cudaGetDeviceCount(&count);
  // Where there is no such device, the back end says why.
  return gpu(first >= 0 && first < count ? (first + local_rank()) % count : first);
}
#endif

void communicator::together(const std::function<void()>& work) const {
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
    if (failure == state_->common_failure) throw;
  }
  state_->roll_call(0, failure);
}

}  // namespace distributed
}  // namespace skerry
