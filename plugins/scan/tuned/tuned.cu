// Chooses the tuned kernel and its tile shape for a problem size. The thresholds are for an H100.
#include "plugins/scan/tuned/tuned.hpp"

#include "plugins/scan/tuned/reduce.cuh"
#include "plugins/scan/tuned/scan.cuh"

namespace scan {
namespace {

template <class T>
using Tile4KiB = TileShape<T, 4, 2>;
template <class T>
using Tile16KiB = TileShape<T, 8, 4>;
template <class T>
// Also 16 KiB, but with fewer threads, so that more blocks are resident.
using StreamingTile = TileShape<T, 4, 8>;
template <class T>
using Tile32KiB = TileShape<T, 16, 4>;

template <class T>
struct ScanChoice {
  void (*kernel)(ScanArgs<T>, TileStatusArray);
  unsigned tiles;
  unsigned threads;
  unsigned slot_bytes;
  std::size_t depth;
};

template <class Shape, bool single_tile, class T>
ScanChoice<T> few_tiles(std::size_t n, unsigned slot_bytes) {
  const unsigned tiles = gh::blocks(n, Shape::items);
  const std::size_t across_tiles =
      single_tile ? 0 : gh::ceil_div(tiles, Shape::threads) + 5 + Shape::warps + 1;
  return {scan_few_tiles<Shape, single_tile, T>, tiles, Shape::threads, slot_bytes,
          Shape::depth + across_tiles};
}

template <class T>
ScanChoice<T> choose_scan(std::size_t n) {
  const std::size_t bytes = n * sizeof(T);
  if (n <= Tile4KiB<T>::items) return few_tiles<Tile4KiB<T>, true, T>(n, 0);
  if (n <= Tile16KiB<T>::items) return few_tiles<Tile16KiB<T>, true, T>(n, 0);
  if (bytes <= 512 << 10) return few_tiles<Tile4KiB<T>, false, T>(n, 32);
  if (bytes <= 8 << 20) return few_tiles<Tile16KiB<T>, false, T>(n, 128);
  using Shape = StreamingTile<T>;
  const unsigned tiles = gh::blocks(n, Shape::items);
  // A look-back over d tiles makes at most d additions that are not of zeros.
  return {scan_many_tiles<Shape, T>, tiles, Shape::threads, 128,
          Shape::depth + carry_depth<T>(tiles)};
}

template <class T>
T* zeroed_state(const gh::Setup& setup, std::size_t count) {
  T* state = setup.state<T>(count);
  gh::check(cudaMemsetAsync(state, 0, count * sizeof(T), setup.stream()));
  return state;
}

template <class T>
gh::Launcher set_up_scan(const ScanArgs<T>& args, const gh::Setup& setup) {
  const TunedScanNeeds needs = tuned_scan_needs<T>(args.n);
  declare_depth(setup, args.n, needs.depth);
  char* state = zeroed_state<char>(setup, needs.state_bytes);
  gh::check(cudaFuncSetAttribute(scan_many_tiles<StreamingTile<T>, T>,
                                 cudaFuncAttributePreferredSharedMemoryCarveout,
                                 cudaSharedmemCarveoutMaxShared));
  return [=](gh::Launch& on) {
    const auto stage = on.stage("scan");
    queue_tuned_scan(args, state, on.stream());
  };
}

template <class Shape, class T>
gh::Launcher reduce_in_one_block(const ScanArgs<T>& args, const gh::Setup& setup) {
  declare_depth(setup, args.n, Shape::depth);
  return [=](gh::Launch& on) {
    const auto stage = on.stage("reduce");
    reduce_one_tile<Shape><<<1, Shape::threads, 0, on.stream()>>>(args);
  };
}

template <class T>
gh::Launcher set_up_reduce(const ScanArgs<T>& args, const gh::Setup& setup) {
  if (args.n <= Tile4KiB<T>::items) return reduce_in_one_block<Tile4KiB<T>>(args, setup);
  if (args.n <= Tile16KiB<T>::items) return reduce_in_one_block<Tile16KiB<T>>(args, setup);
  using Shape = Tile32KiB<T>;
  if (args.n <= Shape::items) return reduce_in_one_block<Shape>(args, setup);

  // Launch no more blocks than can be resident at once.
  int resident = 0;
  gh::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, reduce_tiles<Shape, T>,
                                                          Shape::threads, 0));
  const unsigned tiles = gh::blocks(args.n, Shape::items);
  const auto blocks = static_cast<unsigned>(std::min<std::size_t>(
      {tiles, resident * gh::multiprocessors(), totals_per_thread * Shape::threads}));
  T* block_totals = setup.scratch<T>(blocks);
  unsigned* finished = zeroed_state<unsigned>(setup, 1);
  declare_depth(setup, args.n,
                Shape::depth + carry_depth<T>(gh::ceil_div(tiles, blocks)) + totals_per_thread + 5 +
                    Shape::warps);
  return [=](gh::Launch& on) {
    const auto stage = on.stage("reduce");
    reduce_tiles<Shape>
        <<<blocks, Shape::threads, 0, on.stream()>>>(args, tiles, block_totals, finished);
  };
}

}  // namespace

template <class T>
TunedScanNeeds tuned_scan_needs(std::size_t n) {
  const ScanChoice<T> choice = choose_scan<T>(n);
  return {std::size_t{choice.tiles} * choice.slot_bytes, choice.depth};
}

template <class T>
void queue_tuned_scan(const ScanArgs<T>& args, void* state, cudaStream_t stream) {
  if (args.n == 0) return;
  const ScanChoice<T> choice = choose_scan<T>(args.n);
  choice.kernel<<<choice.tiles, choice.threads, 0, stream>>>(
      args, TileStatusArray{static_cast<char*>(state), choice.slot_bytes});
}

#define SCAN_INSTANTIATE(T)                                 \
  template TunedScanNeeds tuned_scan_needs<T>(std::size_t); \
  template void queue_tuned_scan(const ScanArgs<T>&, void*, cudaStream_t);
SCAN_INSTANTIATE(std::uint32_t)
SCAN_INSTANTIATE(std::uint64_t)
SCAN_INSTANTIATE(float)
SCAN_INSTANTIATE(double)

gh::Launcher set_up_tuned(const Scan& scan, gh::Setup& setup) {
  return with_args(scan, setup, [&](const auto& args) {
    return args.kind == Kind::reduce ? set_up_reduce(args, setup) : set_up_scan(args, setup);
  });
}

}  // namespace scan
