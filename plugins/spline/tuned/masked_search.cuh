// A warp's search for the partners of a tile, with one electron in each lane. It lists the
// candidates within reach of the tile's box. A cheap range test then gives each lane a bit mask of
// its own partners among them, and the lane visits only the set bits. In NiO a fifth of the
// candidates are in range of any one electron, but three quarters of the visits are.
#pragma once

#include "plugins/spline/tuned/partition.cuh"
#include "plugins/spline/tuned/range_test.hpp"

namespace spline::tuned {

// The coordinates are separate arrays, because the lanes read scattered entries, and single words
// have the fewest bank conflicts. Each group of 32 candidates follows an entry that is far away,
// which a lane with an empty mask reads as its "bit -1".
struct alignas(16) Candidates {
  static constexpr int capacity = 448;
  static constexpr int groups = capacity / 32;
  static constexpr int pitch = 33 * groups;

  __device__ static Vec read(const float* entry) {
    return {entry[0], entry[pitch], entry[2 * pitch]};
  }
  __device__ static void write(float* entry, Vec at) {
    entry[0] = at.x, entry[pitch] = at.y, entry[2 * pitch] = at.z;
  }
  __device__ float* entry(unsigned k) { return coordinates + 1 + k + k / 32; }

  // A group's masks replace its codes, and those of the group before.
  __device__ int* codes() { return words + 16; }
  __device__ int& mask(int group) { return words[33 * group + lane()]; }
  static_assert(groups <= 16);

  int words[capacity + 16];
  float coordinates[3 * pitch];
};

// Positions are relative to the centre of the tile's box.
class MaskedSearch {
 public:
  __device__ MaskedSearch(const Partitioned& walkers, unsigned tile, Candidates& list)
      : walker{tile / walkers.partition.tiles}, walkers_{walkers}, list_{list} {
    const int n = walkers.partition.electrons;
    const int slot = tile % walkers.partition.tiles * tile_size + lane();
    exists = slot < n;
    electron = walkers.all_members[walker * n + min(slot, n - 1)];
    spin = electron < walkers.partition.up ? 0 : 1;
    sites_ = walkers.all_sites + walker * n;
    const Vec at = sites_[electron].at;
    const Box box = box_over_lanes({at, at});
    centre_ = box.centre;
    half_ = box.half;
    own_ = at - centre_;
    if (lane() < Candidates::groups)
      Candidates::write(list.entry(32 * lane()) - 1, {far_away, 0, 0});
  }

  // Calls visit(pair) for the partners of one spin. `reach` must be the same in all lanes. Some of
  // the pairs are out of range.
  template <class Visit>
  __device__ void for_each_pair(int partner_spin, float reach, const Visit& visit) {
    const Brick& brick = walkers_.brick;
    const int begin = partner_spin == 0 ? 0 : walkers_.partition.up;
    const int end = partner_spin == 0 ? walkers_.partition.up : walkers_.partition.electrons;
    // In a cell much wider than the reach, the only shift is zero.
    Shifts shifts{brick, brick.bounds(), {{}, half_}, reach};
    for (Vec shift{}; shifts.next(brick, shift);) {
      for (int first = begin; first < end;) {
        first = list_candidates(first, end, shift, reach);
        make_masks(reach);
        visit_set_bits(visit);
      }
    }
  }

  std::size_t walker;
  bool exists;  // the spare lanes of the last tile repeat its last electron
  int electron;
  int spin;

 private:
  static constexpr int loads_in_flight = 4;
  static constexpr int round_size = 32 * loads_in_flight;

  // Which of a round's electrons were listed, and where the first of them is in the list.
  struct Round {
    int start;
    unsigned votes[loads_in_flight];

    // Returns -1 if the round's electron i was not listed.
    __device__ int place_of(unsigned i) const {
      const unsigned bit = 1U << i % 32;
      int place = -1;
      int before = start;
#pragma unroll
      for (unsigned k = 0; k < loads_in_flight; ++k) {
        if ((i / 32 == k) & ((votes[k] & bit) != 0)) place = before + __popc(votes[k] & (bit - 1));
        before += __popc(votes[k]);
      }
      return place;
    }
  };

  // Lists the electrons from `first` on until the list is full, and returns where it stopped.
  __device__ int list_candidates(int first, int end, Vec shift, float reach) {
    const float per_reach = __fdividef(1, reach);
    const Vec inner = per_reach * half_;
    const auto gap = [&](float x, float half) { return __saturatef(fabsf(x) * per_reach - half); };
    const unsigned lanes_below = (1U << lane()) - 1;
    const Site* sites = sites_ + first + lane();
    Round own_round{};
    const unsigned own = electron - first;
    count_ = 0;
    __syncwarp();
    for (; first < end; first += round_size, sites += round_size) {
      Site loaded[loads_in_flight]{};
      bool is_near[loads_in_flight];
#pragma unroll
      for (int k = 0; k < loads_in_flight; ++k) {
        is_near[k] = 32 * k < end - first - lane();
        if (is_near[k]) loaded[k] = sites[32 * k];
      }
      Vec at[loads_in_flight];
      Round round{count_};
      int total = count_;
#pragma unroll
      for (int k = 0; k < loads_in_flight; ++k) {
        at[k] = walkers_.brick.wrapped(loaded[k].at - centre_) + shift;
        const Vec gaps{gap(at[k].x, inner.x), gap(at[k].y, inner.y), gap(at[k].z, inner.z)};
        is_near[k] &= dot(gaps, gaps) < 1;
        round.votes[k] = __ballot_sync(all_lanes, is_near[k]);
        total += __popc(round.votes[k]);
      }
      if (total > Candidates::capacity) break;
      if (static_cast<unsigned>(electron - first) < round_size) own_round = round;
#pragma unroll
      for (int k = 0; k < loads_in_flight; ++k) {
        float* const entry = list_.entry(count_ + __popc(round.votes[k] & lanes_below));
        if (is_near[k]) Candidates::write(entry, at[k]);
        count_ += __popc(round.votes[k]);
      }
    }
    own_place_ = own_round.place_of(own % round_size);
    __syncwarp();
    return first;
  }

  // No image of an electron is its own partner, so that bit is cleared.
  __device__ void make_masks(float reach) {
    const RangeTest test{own_, norm(half_), reach};
#pragma unroll 2
    for (int first = 0; first < count_; first += 32) {
      const int k = first + lane();
      list_.codes()[k] =
          k < count_ ? test.encode(Candidates::read(list_.entry(k))) : RangeTest::nobody;
    }
    __syncwarp();
#pragma unroll 1
    for (int first = 0; first < count_; first += 32) {
      unsigned mask = 0;
#pragma unroll
      for (int k = 7; k >= 0; --k) {
        const int4 four = reinterpret_cast<const int4*>(list_.codes() + first)[k];
        for (const int partner : {four.w, four.z, four.y, four.x}) {
          mask = __funnelshift_l(test(partner), mask, 1);
        }
      }
      __syncwarp();
      list_.mask(first / 32) = mask;
    }
    if (own_place_ >= 0) list_.mask(own_place_ / 32) &= ~(1U << own_place_ % 32);
  }

  // Each lane advances through its masks at its own pace.
  template <class Visit>
  __device__ void visit_set_bits(const Visit& visit) const {
    if (count_ == 0) return;
    const auto address = [](const void* item) -> unsigned {
      return __cvta_generic_to_shared(item);
    };
    const unsigned last = address(list_.entry((count_ - 1) / 32 * 32));
    unsigned group = address(list_.entry(0));
    unsigned word = address(&list_.mask(0));
    unsigned mask = list_.mask(0);
    do {
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        // If the mask is empty and the group is not the last, steps to the next group. From C++ the
        // compiler makes twice as many instructions of this.
        asm volatile(
            "{ .reg .pred steps;"
            "setp.ne.u32 steps, %1, %3;"
            "setp.eq.and.u32 steps, %0, 0, steps;"
            "@steps add.u32 %1, %1, 4 * 33;"
            "@steps add.u32 %2, %2, 4 * 33;"
            "@steps ld.shared.u32 %0, [%2]; }"
            : "+r"(mask), "+r"(group), "+r"(word)
            : "r"(last)
            : "memory");
        const int bit = 31 - __clz(mask);
        mask ^= __funnelshift_lc(0, 1, bit);
        const void* const entry = __cvta_shared_to_generic(group + 4 * bit);
        visit(Pair{own_ - Candidates::read(static_cast<const float*>(entry))});
      }
    } while (__any_sync(all_lanes, (mask != 0) | (group != last)));
  }

  const Partitioned& walkers_;
  Candidates& list_;
  const Site* sites_;
  Vec centre_;
  Vec half_;
  Vec own_;
  int count_;
  int own_place_;  // where this lane's electron is in the list, or -1
};

}  // namespace spline::tuned
