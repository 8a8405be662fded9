// The tuned scan's arithmetic on the CPU. The first pass sums each tile, and the second scans the
// tiles. Moves 12n bytes for 4-byte items.
#include "gpuharness/parallel.hpp"
#include "plugins/scan/common/arithmetic.hpp"
#include "plugins/scan/variants.hpp"

namespace scan {
namespace {

constexpr std::size_t tile_rows = 64;

template <class T>
constexpr std::size_t row_items = lanes * Pack<T>::size;

// Calls visit(first item, pack, sum of the tile's earlier items), and returns the tile's total.
template <class T, class Visit>
T walk_tile(const T* items, std::size_t begin, std::size_t end, const Visit& visit) {
  T earlier_rows = 0;
  for (std::size_t row = begin; row < end; row += row_items<T>) {
    const std::size_t row_end = std::min(row + row_items<T>, end);
    T in_row = 0;
    for (std::size_t first = row; first < row_end; first += Pack<T>::size) {
      const Pack<T> pack = gather_pack(items, first, end);
      visit(first, pack, static_cast<T>(earlier_rows + in_row));
      in_row += pack_total(pack);
    }
    earlier_rows += in_row;
  }
  return earlier_rows;
}

template <class T>
gh::Launcher set_up(const ScanArgs<T>& args, const gh::Setup& setup) {
  constexpr std::size_t tile_items = tile_rows * row_items<T>;
  const std::size_t tiles = gh::ceil_div(args.n, tile_items);
  auto* carries = setup.scratch<Carry<T>>(tiles + 1);
  declare_depth(setup, args.n, 2 * Pack<T>::size + lanes + tile_rows + 2 + carry_depth<T>(tiles));

  return [=](gh::Launch& on) {
    {
      const auto stage = on.stage("tile_totals");
      gh::parallel_ranges(args.n, tile_items, [&](std::size_t begin, std::size_t end) {
        carries[begin / tile_items + 1] = walk_tile(args.input, begin, end, [](auto...) {});
      });
      carries[0] = args.init;
      for (std::size_t tile = 0; tile < tiles; ++tile) carries[tile + 1] += carries[tile];
    }
    if (args.kind == Kind::reduce) {
      *args.output = static_cast<T>(carries[tiles]);
      return;
    }
    const auto stage = on.stage("scan_tiles");
    gh::parallel_ranges(args.n, tile_items, [&](std::size_t begin, std::size_t end) {
      const auto prefix = static_cast<T>(carries[begin / tile_items]);
      walk_tile(args.input, begin, end, [&](std::size_t first, const Pack<T>& pack, T in_tile) {
        scatter_pack(args.output, first, end,
                     scan_pack(pack, in_tile, prefix, args.kind == Kind::inclusive));
      });
    });
  };
}

}  // namespace

gh::Launcher set_up_host(const Scan& scan, gh::Setup& setup) {
  return with_args(scan, setup, [&](const auto& args) { return set_up(args, setup); });
}

}  // namespace scan
