// The tuned scan as a plain function, for callers that allocate its state themselves.
#pragma once

#include "plugins/scan/variants.hpp"

namespace scan {

struct TunedScanNeeds {
  std::size_t state_bytes;  // always under 1% of the input
  std::size_t depth;
};

// T is std::uint32_t, std::uint64_t, float or double.
template <class T>
TunedScanNeeds tuned_scan_needs(std::size_t n);

// `state` is the memory of a TileStatusArray. tile_status.cuh has the rules for using it.
template <class T>
void queue_tuned_scan(const ScanArgs<T>& args, void* state, cudaStream_t stream);

}  // namespace scan
