// How the rows along x are assigned to blocks. Two real rows, at y and y + 1, form one complex
// line.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "plugins/hmc/operation/design.hpp"

namespace hmc::pruned {

inline constexpr unsigned x_block_lines = 24;

// A block handles every field of its row pairs. The pairs are assigned round-robin, so that the
// blocks get nearly equal shares of the mask.
struct RowPairs {
  constexpr RowPairs(Extents kept, unsigned fields)
      : in_plane{(kept.y + 1) / 2},
        count{in_plane * kept.z},
        blocks{(count + x_block_lines / fields - 1) / (x_block_lines / fields)} {}

  unsigned in_plane;
  unsigned count;
  unsigned blocks;
};

// One of the lines of a block.
struct BlockLine {
  constexpr BlockLine(Extents kept, unsigned fields, unsigned line, unsigned block)
      : BlockLine{kept, RowPairs{kept, fields}, fields, line, block} {}

  unsigned field;
  unsigned pair;
  unsigned y;
  unsigned z;
  unsigned rows;  // two, except past the ends

 private:
  constexpr BlockLine(Extents kept, RowPairs pairs, unsigned fields, unsigned line, unsigned block)
      : field{line % fields},
        pair{line / fields * pairs.blocks + block},
        y{pair % pairs.in_plane * 2},
        z{pair / pairs.in_plane},
        rows{pair < pairs.count && line < x_block_lines / fields * fields ? std::min(kept.y - y, 2U)
                                                                          : 0} {}
};

// Where a line's first row is, and how many rows the line has.
struct RowPlace {
  unsigned in_rows;
  unsigned in_stack;
  unsigned count;
};

struct MaskVoxel {
  unsigned number;  // its index in the mask
  unsigned offset;  // where its first field is in the block's shared memory, in floats
};

// How a line lies in shared memory: site t + j * site_threads is at t + j * row.
struct LineLayout {
  unsigned site_threads;
  unsigned row;
  unsigned pitch;
};

// The voxels of the mask, grouped by the block that handles them.
struct MaskByBlock {
  MaskByBlock(const Design& design, LineLayout line);

  std::vector<MaskVoxel> voxels;      // block by block
  std::vector<unsigned> first_voxel;  // the start of each block's voxels, and the end of the last
  std::vector<std::uint32_t> inside;  // [pair][t]: bits 2 j and 2 j + 1 are the two rows' site j
};

}  // namespace hmc::pruned
