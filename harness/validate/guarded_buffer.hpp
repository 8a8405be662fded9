// A buffer with a guard band of known bytes on each side. A guard page can replace one of the
// bands.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/validate/placement.hpp"

namespace gpuharness {

// What the guard bands hold, in every real type. A stray read of NaN corrupts a sum, but fmax and
// fmin ignore it, so other launches use huge numbers. Numbers near 1 show a stray addition.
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
    bool is_fp8 = false;
  };

  // `salt` makes the bands differ between buffers, so that a copy that overruns two of them shows.
  GuardedBuffer(Backend& backend, Layout layout, std::uint64_t salt);

  [[nodiscard]] DeviceBytes data() const { return whole_.subspan(start_, layout_.bytes); }
  [[nodiscard]] std::uint64_t digest() const { return backend_->digest(data()); }
  void fill_bands(BandValues values);

  // Throws CaseFailure if a band has changed, and names the changed place nearest to the buffer.
  void check_guards() const;

 private:
  // The bytes that a band should hold.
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
