// The published launch structure, with the corrected predicate. Each query costs a launch, a
// synchronisation, a host allocation and a blocking copy of one flag per pair. A thread reads one
// pair from the pitched pools, and repeats all the algebra of its query and its face.
#include <map>

#include "plugins/cert/common/device.cuh"
#include "plugins/cert/common/pair.hpp"
#include "plugins/cert/variants.hpp"

namespace cert {
namespace {

void copy_and_wait(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                   cudaStream_t stream) {
  gh::check(cudaMemcpyAsync(to, from, bytes, kind, stream));
  gh::check(cudaStreamSynchronize(stream));
}

// A query takes about 20 microseconds, so more than this would take minutes to time.
constexpr std::size_t max_single_queries = 1 << 17;

constexpr unsigned max_pair_threads = 1024;
constexpr std::size_t query_record_floats = recorded_pairs * record_floats;

struct PitchedPart {
  const float* rows;
  std::size_t pitch;
  Part part;

  // The published kernel has these barriers too. Unlike there, every thread reaches them.
  __device__ float read(unsigned row, unsigned i) const {
    const float value = rows[row * pitch + part.first + i];
    __syncthreads();
    return value;
  }
};

template <bool has_debug>
__global__ void __launch_bounds__(max_pair_threads)
    check_pairs(PitchedPart body, PitchedPart polytope, Motion motion, std::int32_t* flags,
                float* records) {
  const unsigned pair = blockIdx.x * blockDim.x + threadIdx.x;
  const bool exists = pair < body.part.count * polytope.part.count;
  const unsigned i = exists ? pair / polytope.part.count : 0;
  const unsigned j = pair % polytope.part.count;
  const Vec vertex{body.read(0, i), body.read(1, i), body.read(2, i)};
  const Vec4 face{{polytope.read(0, j), polytope.read(1, j), polytope.read(2, j)},
                  polytope.read(3, j)};
  if (!exists) return;
  const Query query{motion, body.part, polytope.part};
  flags[pair] = makes_contact(query, vertex, face) ? 1 : 0;
  if (has_debug && pair < recorded_pairs) {
    write_record(records + pair * record_floats, motion, query, vertex, face);
  }
}

template <class T>
std::vector<T> downloaded(const T* items, std::size_t count, cudaStream_t stream) {
  std::vector<T> copy(count);
  copy_and_wait(copy.data(), items, count * sizeof(T), cudaMemcpyDeviceToHost, stream);
  return copy;
}

class PerQueryLauncher {
 public:
  PerQueryLauncher(const CertOp& op, const gh::Setup& setup)
      : op_{op},
        pools_{op, setup},
        multiprocessors_(gh::multiprocessors()),
        scratch_{op.has_debug ? nullptr : setup.scratch<std::int32_t>(op.max_pairs())} {}

  // Each motion is passed by value, and its answer is found on the host. So the batch is first
  // copied to the host, and the answers are copied back at the end.
  void operator()(gh::Launch& on) const {
    const auto stage = on.stage(op_.name);
    std::map<std::uint32_t, std::vector<std::byte>> copies;
    const Motions motions = motions_at(op_, [&](auto input) {
      const auto* const bytes = reinterpret_cast<const std::byte*>(on[input]);
      copies[input.index] = downloaded(bytes, input.count * sizeof *on[input], on.stream());
      return reinterpret_cast<decltype(on[input])>(copies[input.index].data());
    });
    if (op_.has_debug) {  // for the pairs that a query does not have
      gh::check(cudaMemsetAsync(on[op_.flags], 0, 4 * op_.flags.count, on.stream()));
      gh::check(cudaMemsetAsync(on[op_.debug], 0, 4 * op_.debug.count, on.stream()));
    }
    std::vector<std::int32_t> safe(op_.queries);
    for (std::size_t q = 0; q < safe.size(); ++q) safe[q] = is_safe(on, q, motions[q]) ? 1 : 0;
    copy_and_wait(on[op_.safe], safe.data(), 4 * safe.size(), cudaMemcpyHostToDevice, on.stream());
  }

 private:
  bool is_safe(gh::Launch& on, std::size_t q, const Motion& motion) const {
    const PitchedPart body{on[op_.vertices.rows], op_.vertices.pitch,
                           pools_.vertices.parts[motion.body]};
    const PitchedPart polytope{on[op_.faces.rows], op_.faces.pitch,
                               pools_.faces.parts[motion.polytope]};
    const std::size_t pairs = std::size_t{body.part.count} * polytope.part.count;
    const auto threads = static_cast<unsigned>(
        std::min<std::size_t>(gh::ceil_div(pairs, multiprocessors_), max_pair_threads));
    const bool has_debug = op_.has_debug;
    std::int32_t* const flags = has_debug ? on[op_.flags] + q * op_.max_pairs() : scratch_;
    float* const records = has_debug ? on[op_.debug] + q * query_record_floats : nullptr;

    const auto kernel = has_debug ? check_pairs<true> : check_pairs<false>;
    kernel<<<gh::blocks(pairs, threads), threads, 0, on.stream()>>>(body, polytope, motion, flags,
                                                                    records);
    gh::check(cudaStreamSynchronize(on.stream()));
    const std::vector<std::int32_t> seen = downloaded(flags, pairs, on.stream());
    // The published code copies these to print them.
    if (has_debug) downloaded(records, query_record_floats, on.stream());
    return std::all_of(seen.begin(), seen.end(), [](std::int32_t flag) { return flag == 0; });
  }

  const CertOp& op_;
  PackedPools pools_;
  std::size_t multiprocessors_;
  std::int32_t* scratch_;
};

}  // namespace

gh::Launcher original(const CertOp& op, gh::Setup& setup) {
  if (op.queries > max_single_queries) {
    throw gh::Unsupported{
        "it launches once per query, so it accepts at most 2^17. Compare rates on a smaller batch"};
  }
  if (op.queries == 0) return [](gh::Launch&) {};
  return PerQueryLauncher{op, setup};
}

}  // namespace cert
