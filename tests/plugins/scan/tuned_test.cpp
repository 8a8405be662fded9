// What a case cannot show of the tuned scan: one state serving many sizes, graphs and competition.
#include "plugins/scan/tuned/tuned.hpp"

#include <numeric>
#include <random>

#include "harness/backend/backend.hpp"
#include "tests/support/needs.hpp"

namespace scan {
BOOST_AUTO_TEST_SUITE(tuned)

// A stream, with buffers and one state that all its scans share.
template <class T>
struct Scanner {
  static constexpr std::size_t capacity = 5'000'003;

  Scanner() { gpu->fill({state.get(), capacity}, std::byte{0}); }

  void load_new_data(std::size_t n) {
    items.resize(n);
    for (T& item : items) item = static_cast<T>(random());
    gpu->upload(input.get(), std::as_bytes(std::span{items}));
  }

  void queue() {
    queue_tuned_scan(
        ScanArgs<T>{reinterpret_cast<T*>(input.get()), reinterpret_cast<T*>(output.get()),
                    items.size(), 7, Kind::exclusive},
        state.get(), stream);
  }

  bool is_right() {
    std::vector<T> sums(items.size());
    std::exclusive_scan(items.begin(), items.end(), sums.begin(), T{7});
    const auto wanted = std::as_bytes(std::span{sums});
    bool is_same = true;
    gpu->read({output.get(), wanted.size()}, [&](std::size_t offset, auto data) {
      is_same = is_same && std::memcmp(data.data(), &wanted[offset], data.size()) == 0;
    });
    return is_same;
  }

  std::unique_ptr<gpuharness::Backend> gpu = gpuharness::open_cuda_backend(0);
  cudaStream_t stream = static_cast<cudaStream_t>(gpu->stream());
  gpuharness::Allocation input = gpu->allocate(capacity * sizeof(T));
  gpuharness::Allocation output = gpu->allocate(capacity * sizeof(T));
  gpuharness::Allocation state = gpu->allocate(capacity);
  std::mt19937_64 random{1};
  std::vector<T> items;
};

BOOST_AUTO_TEST_CASE(the_state_is_under_one_percent_of_the_input) {
  for (std::size_t n = 1; n < std::size_t{1} << 34; n += n / 64 + 1) {
    BOOST_TEST(100 * tuned_scan_needs<float>(n).state_bytes < n * sizeof(float), n);
    BOOST_TEST(100 * tuned_scan_needs<double>(n).state_bytes < n * sizeof(double), n);
  }
}

BOOST_AUTO_TEST_CASE(one_state_serves_new_data_and_new_sizes, NEEDS_GPU) {
  const auto try_sizes = [](auto scanner) {
    for (const std::size_t n :
         {5'000'003, 70'001, 2'500'000, 0, 500'009, 9'000, 5'000'003, 70'001}) {
      scanner.load_new_data(n);
      scanner.queue();
      BOOST_TEST(scanner.is_right(), n);
    }
  };
  try_sizes(Scanner<std::uint32_t>{});
  try_sizes(Scanner<std::uint64_t>{});
}

BOOST_FIXTURE_TEST_CASE(a_graph_replays_it_on_new_data, Scanner<std::uint32_t>, NEEDS_GPU) {
  load_new_data(capacity);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  gh::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  queue();
  gh::check(cudaStreamEndCapture(stream, &graph));
  gh::check(cudaGraphInstantiate(&replay, graph, 0));
  for (int round = 0; round < 3; ++round) {
    load_new_data(capacity);
    gh::check(cudaGraphLaunch(replay, stream));
    BOOST_TEST(is_right());
  }
  gh::check(cudaGraphExecDestroy(replay));
  gh::check(cudaGraphDestroy(graph));
}

BOOST_AUTO_TEST_CASE(scans_that_compete_for_the_gpu_all_end_rightly, NEEDS_GPU) {
  std::array<Scanner<std::uint64_t>, 3> scanners;
  scanners[0].load_new_data(5'000'003);
  scanners[1].load_new_data(4'000'001);
  scanners[2].load_new_data(1'000'003);
  for (int round = 0; round < 300; ++round) {
    for (auto& scanner : scanners) scanner.queue();
  }
  for (auto& scanner : scanners) BOOST_TEST(scanner.is_right());
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace scan
