// Where the tiles of a single-pass scan draw their numbers and publish their sums.
//
// Blocks draw tiles from a counter, and wait only for tiles drawn earlier. Those are running, so
// the scan ends in whatever order blocks start. Nothing is cleared between launches: the counter
// also holds an epoch, which the last ticket advances and every published word carries. The epoch
// lives on the device, so a graph may replay the launch.
//
// A board starts as zeros and serves one stream at a time. One that serves several sizes must be
// zeroed again within 2^31 launches, when the epochs repeat.
#pragma once

#include <cstdint>
#include <cstring>

namespace scan {

struct Ticket {
  unsigned tile;
  unsigned epoch;
};

// What a tile has published. Each word holds a tag over 32 bits of the sum, and is read and written
// atomically, so no fence is needed: the sum is valid when its words have the same, current tag.
template <class Sum>
struct TileStatus {
  static constexpr bool is_wide = sizeof(Sum) == 8;

  // A prefix includes all earlier tiles; otherwise the sum is the tile's own.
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

// Slot 0 is the counter, and slot t + 1 the notice of tile t; the last tile has no reader. Slots
// are a sector or a line apart, because polling slows the writes to its neighbours.
struct TileStatusArray {
  // One thread of each block calls it.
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

// Turns a wait of several seconds, which only a spoiled board can cause, into an error.
class SpinLimit {
 public:
  __device__ void count_poll() {
    if (++polls_ > 1U << 24) __trap();
  }

 private:
  unsigned polls_ = 0;
};

}  // namespace scan
