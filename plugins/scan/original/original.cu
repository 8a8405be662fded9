// The published scans: tile sums, a scan of those, then the tiles again, recursing while the tile
// sums overfill one block. For 4-byte items and vt = 5, `original` stores each thread's prefix and
// moves 13.6n bytes; `original2` recomputes it and moves 12n.
#include <bit>
#include <vector>

#include "plugins/scan/original/kernels.cuh"
#include "plugins/scan/variants.hpp"

namespace scan {
namespace {

using namespace original;

template <class T, int capacity>
class Recursion {
 public:
  Recursion(const ScanArgs<T>& args, const gh::Setup& setup, bool stores_prefixes)
      : args_{args}, vt_{static_cast<int>(setup.knob("vt"))}, stores_prefixes_{stores_prefixes} {
    const auto threads = static_cast<std::size_t>(setup.knob("threads"));
    const bool is_reduce = args.kind == Kind::reduce;
    const T* input = args.input;
    T* output = args.output;
    for (std::size_t n = args.n;;) {
      const std::size_t owners = std::max<std::size_t>(gh::ceil_div(n, vt_), 2);
      const auto block = static_cast<unsigned>(std::min(owners, threads));
      const unsigned tiles = gh::blocks(owners, block);
      const bool is_last = tiles <= (is_reduce ? 1 : threads);
      T* tile_sums = is_reduce && is_last ? args.output : setup.scratch<T>(tiles);
      T* prefixes =
          stores_prefixes && !is_reduce ? setup.scratch<T>(std::size_t{tiles} * block) : nullptr;
      levels_.push_back({input, output, n, tiles, block, tile_sums, prefixes});
      if (is_last) break;
      input = output = tile_sums;
      n = tiles;
    }
    // Each level adds a thread's total and the block's tree in the upsweep, and the thread's items
    // and the carry in the downsweep. The spine's tree and init come on top.
    const std::size_t tree = std::bit_width(threads - 1);
    declare_depth(setup, args.n, levels_.size() * (2 * vt_ + tree + 1) + tree + 1);
  }

  void operator()(gh::Launch& on) const {
    const bool is_reduce = args_.kind == Kind::reduce;
    for (const Level& level : levels_) {
      sum_tiles(on, level, is_reduce && &level == &levels_.back() ? args_.init : T{0});
    }
    if (is_reduce) return;
    {
      const Level& top = levels_.back();
      const auto stage = on.stage("k_exclusiveScan");
      k_exclusiveScan<<<1, top.tiles, shared_bytes(top.tiles), on.stream()>>>(
          top.tile_sums, top.tiles, args_.init);
    }
    for (std::size_t i = levels_.size(); i-- > 0;) {
      scan_tiles(on, levels_[i], i == 0 && args_.kind == Kind::inclusive);
    }
  }

 private:
  struct Level {
    const T* input;
    T* output;
    std::size_t n;
    unsigned tiles;
    unsigned block;
    T* tile_sums;
    T* thread_prefixes;
  };

  static std::size_t shared_bytes(unsigned block) { return 2 * sizeof(T) * block; }

  void sum_tiles(gh::Launch& on, const Level& level, T init) const {
    const std::size_t shared = shared_bytes(level.block);
    const auto stage = on.stage(stores_prefixes_ ? "k_upsweep" : "k_reduce");
    if (stores_prefixes_) {
      k_upsweep<T, capacity><<<level.tiles, level.block, shared, on.stream()>>>(
          level.input, level.n, vt_, init, level.tile_sums, level.thread_prefixes);
    } else {
      k_reduce<T, capacity><<<level.tiles, level.block, shared, on.stream()>>>(
          level.input, level.n, vt_, init, level.tile_sums);
    }
  }

  void scan_tiles(gh::Launch& on, const Level& level, bool inclusive) const {
    const auto stage = on.stage(stores_prefixes_ ? "k_downsweep" : "k_downsweep2");
    if (stores_prefixes_) {
      k_downsweep<T, capacity><<<level.tiles, level.block, 0, on.stream()>>>(
          level.input, level.output, level.n, vt_, level.tile_sums, level.thread_prefixes,
          inclusive);
    } else {
      k_downsweep2<T, capacity>
          <<<level.tiles, level.block, shared_bytes(level.block), on.stream()>>>(
              level.input, level.output, level.n, vt_, level.tile_sums, inclusive);
    }
  }

  ScanArgs<T> args_;
  int vt_;
  bool stores_prefixes_;
  std::vector<Level> levels_;
};

template <class T>
gh::Launcher set_up(const ScanArgs<T>& args, const gh::Setup& setup, bool stores_prefixes) {
  constexpr int published_vt = 5;
  if (setup.knob("vt") <= published_vt)
    return Recursion<T, published_vt>{args, setup, stores_prefixes};
  return Recursion<T, max_vt>{args, setup, stores_prefixes};
}

}  // namespace

gh::Launcher set_up_original(const Scan& scan, gh::Setup& setup) {
  return with_args(scan, setup, [&](const auto& args) { return set_up(args, setup, true); });
}

gh::Launcher set_up_original2(const Scan& scan, gh::Setup& setup) {
  return with_args(scan, setup, [&](const auto& args) { return set_up(args, setup, false); });
}

}  // namespace scan
