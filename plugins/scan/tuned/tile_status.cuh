// The status array through which the tiles of a single-pass scan publish their sums.
//
// A block takes its tile number from an atomic counter, and waits only for tiles with lower
// numbers. Those are already running, so the scan cannot deadlock, in whatever order blocks start.
//
// The array is not cleared between launches. Instead the counter also holds an epoch, which the
// last ticket of a launch advances, and every published word is tagged with it. The epoch is in
// device memory, so a CUDA graph may replay the launch.
//
// The array must start as zeros and serve one stream at a time. If it serves several problem sizes,
// zero it again within 2^31 launches, after which the epochs repeat.
#pragma once

#include <cstdint>
#include <cstring>

namespace scan {

struct Ticket {
  unsigned tile;
  unsigned epoch;
};

// What a tile has published. Each 64-bit word holds a tag and 32 bits of the sum, and is read and
// written atomically. So no fence is needed: the sum is valid when its words have the current tag.
template <class Sum>
struct TileStatus {
  static constexpr bool is_wide = sizeof(Sum) == 8;

  // With `is_prefix` the sum includes all earlier tiles. Otherwise it covers this tile alone.
  __device__ static TileStatus of(Sum sum, bool is_prefix, unsigned epoch) {
    std::uint64_t bits = 0;
    memcpy(&bits, &sum, sizeof sum);
    const std::uint64_t tag = std::uint64_t{2 * epoch + is_prefix} << 32;
    return {tag | (bits & 0xffff'ffff), tag | (bits >> 32)};
  }

  __device__ bool is_valid(unsigned epoch) const {
    return tag() / 2 == epoch % (1U << 31) && (!is_wide || high >> 32 == tag());
  }
  __device__ bool is_prefix() const { return tag() % 2 != 0; }
  __device__ unsigned tag() const { return static_cast<unsigned>(low >> 32); }

  __device__ Sum sum() const {
    const std::uint64_t bits = (low & 0xffff'ffff) | (high << 32);
    Sum value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }

  std::uint64_t low;
  std::uint64_t high;
};

// Slot 0 is the counter, and slot t + 1 is the status of tile t. Nobody reads the last tile's
// status, so it has no slot. Slots are 32 or 128 bytes apart, because polling one slows down writes
// to its neighbours.
struct TileStatusArray {
  // Exactly one thread of each block must call this.
  __device__ Ticket take_ticket() const {
    auto* counter = reinterpret_cast<unsigned long long*>(slots);
    const unsigned long long taken = atomicAdd(counter, 1);
    const Ticket ticket{static_cast<unsigned>(taken), static_cast<unsigned>(taken >> 32) + 1};
    if (ticket.tile == gridDim.x - 1) atomicExch(counter, std::uint64_t{ticket.epoch} << 32);
    return ticket;
  }

  __device__ char* slot_of(unsigned tile) const {
    return slots + (std::size_t{tile} + 1) * slot_bytes;
  }

  template <class Sum>
  __device__ void publish(Ticket ticket, Sum sum, bool is_prefix) const {
    if (ticket.tile == gridDim.x - 1) return;
    const auto status = TileStatus<Sum>::of(sum, is_prefix, ticket.epoch);
    asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(slot_of(ticket.tile)),
                 "l"(status.low), "l"(status.high)
                 : "memory");
  }

  template <class Sum>
  __device__ TileStatus<Sum> read(unsigned tile) const {
    TileStatus<Sum> status;
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(status.low), "=l"(status.high)
                 : "l"(slot_of(tile))
                 : "memory");
    return status;
  }

  char* slots;
  unsigned slot_bytes;
};

// Traps after several seconds of polling. Only a corrupted status array can cause such a wait.
class SpinLimit {
 public:
  __device__ void count_poll() {
    if (++polls_ > 1U << 24) __trap();
  }

 private:
  unsigned polls_ = 0;
};

}  // namespace scan
