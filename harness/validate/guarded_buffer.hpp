// A buffer with a band of known bytes on each side, in the same allocation, or with an unmapped
// page in place of one of them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/validate/placement.hpp"

namespace gpuharness {

// What the guard bands hold, in every real type. A stray read of NaN spoils a sum, but fmax and
// fmin drop it, so huge numbers take turns with it. A stray addition changes a number near 1.
enum class BandValues : std::uint8_t { nan, huge, minus_huge, near_one };

class GuardedBuffer {
 public:
  struct Layout {
    std::string name;  // as messages show it
    std::size_t bytes = 0;
    std::size_t element_bytes = 1;
    std::size_t offset_bytes = 0;  // from a 256-byte boundary
    BandValues bands = BandValues::near_one;
    Placement placement = Placement::banded;
  };

  // `salt` makes its bands unlike those of other buffers, so that a copy that overruns both shows.
  GuardedBuffer(Backend& backend, Layout layout, std::uint64_t salt);

  [[nodiscard]] DeviceBytes data() const { return whole_.subspan(start_, layout_.bytes); }
  [[nodiscard]] std::uint64_t digest() const { return backend_->digest(data()); }
  void fill_bands(BandValues values);

  // Throws CaseFailure, naming the changed place nearest to the buffer.
  void check_guards() const;

 private:
  // What the bytes of a band should be.
  [[nodiscard]] std::vector<std::byte> pattern(DeviceBytes band) const;
  [[nodiscard]] std::vector<std::size_t> changed_in(DeviceBytes band) const;
  [[nodiscard]] DeviceBytes front() const { return whole_.first(start_); }
  [[nodiscard]] DeviceBytes back() const { return whole_.subspan(start_ + layout_.bytes); }

  Backend* backend_;
  Layout layout_;
  std::uint64_t salt_;
  std::size_t start_ = 0;
  Allocation memory_;
  DeviceBytes whole_;
};

}  // namespace gpuharness
