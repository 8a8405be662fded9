#include "plugins/hmc/tuned/row_pairs.hpp"

namespace hmc::pruned {

MaskByBlock::MaskByBlock(const Design& design, LineLayout line) : first_voxel{0} {
  const Sizes& sizes = design.sizes;
  const RowPairs pairs{sizes.box, sizes.fields};
  inside.resize(std::size_t{pairs.count} * line.site_threads);
  std::vector<std::vector<MaskVoxel>> of_block(pairs.blocks);
  for (unsigned number = 0; number < design.mask.size(); ++number) {
    const auto [x, y, z] = sizes.grid.voxel(design.mask[number]);
    const unsigned pair = z * pairs.in_plane + y / 2;
    const unsigned t = x % line.site_threads;
    const unsigned j = x / line.site_threads;
    const unsigned slot = pair / pairs.blocks * sizes.fields * line.pitch + t + j * line.row;
    of_block[pair % pairs.blocks].push_back({number, 2 * slot + y % 2});
    inside[pair * line.site_threads + t] |= 1U << (2 * j + y % 2);
  }
  for (const std::vector<MaskVoxel>& share : of_block) {
    voxels.insert(voxels.end(), share.begin(), share.end());
    first_voxel.push_back(static_cast<unsigned>(voxels.size()));
  }
}

}  // namespace hmc::pruned
