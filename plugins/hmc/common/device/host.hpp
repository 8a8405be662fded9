// The Device that runs functors on the CPU's cores. totals.hpp describes the interface.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <vector>

#include "gpuharness/parallel.hpp"
#include "plugins/hmc/common/device/fft.hpp"
#include "plugins/hmc/common/device/totals.hpp"
#include "plugins/hmc/operation/sizes.hpp"

namespace hmc {

class HostDevice {
 public:
  // Unnormalised real transforms of a stack. The inverse destroys its input.
  class Transforms {
   public:
    Transforms(const gh::Setup& setup, const Sizes& sizes);

    void forward(const HostDevice& device, const float* stack, Complex* spectra) const;
    void inverse(const HostDevice& device, Complex* spectra, float* stack) const;

   private:
    using Plans = std::array<LineFft, 3>;  // for x, y and z

    void across_rows(const Plans& plans, Complex* spectra) const;

    Sizes sizes_;
    Plans forward_;
    Plans inverse_;
  };

  explicit HostDevice(const gh::Launch& on) : on_{&on} {}

  template <class T>
  static const T* upload(const gh::Setup& setup, const std::vector<T>& values) {
    T* copy = setup.state<T>(values.size());
    std::ranges::copy(values, copy);
    return copy;
  }

  // The counterpart of CudaDevice::record. There is nothing to capture, so it returns the body.
  template <class Body>
  static Body record(const Body& body) {
    return body;
  }

  template <class Functor>
  void each(const char* name, unsigned items, const Functor& functor) const {
    in_stage(on_, name, [&] {
      gh::parallel_ranges(items, 2048, [&](std::size_t begin, std::size_t end) {
        for (auto item = static_cast<unsigned>(begin); item < end; ++item) functor(item);
      });
    });
  }

  template <unsigned width, class Functor>
  void sum(const char* name, const Totals<width>& totals, const Functor& functor) const {
    const auto sum_block = [&](unsigned row, unsigned block) {
      Sums<width> sums{};
      const unsigned end = std::min((block + 1) * block_items, totals.items);
      for (unsigned item = block * block_items; item < end; ++item) {
        const Sums<width> terms = functor(row, item);
        for (unsigned j = 0; j < width; ++j) sums[j] += terms[j];
      }
      for (unsigned j = 0; j < width; ++j) {
        totals.partials[(row * width + j) * totals.blocks + block] = sums[j];
      }
    };
    in_stage(on_, name, [&] {
      gh::parallel_ranges(totals.rows * totals.blocks, 32, [&](std::size_t begin, std::size_t end) {
        for (auto i = static_cast<unsigned>(begin); i < end; ++i) {
          sum_block(i / totals.blocks, i % totals.blocks);
        }
      });
      for (std::size_t i = 0; i < totals.rows * width; ++i) {
        const double* first = totals.partials + i * totals.blocks;
        totals.values[i] = std::accumulate(first, first + totals.blocks, 0.0);
      }
    });
  }

  template <class T>
  void zero(T* items, std::size_t count) const {
    in_stage(on_, "copy", [&] { std::fill_n(items, count, T{}); });
  }

  template <class T>
  void copy(T* to, const T* from, std::size_t count) const {
    in_stage(on_, "copy", [&] { std::copy_n(from, count, to); });
  }

  // Runs `side` and `main`, which must be independent of each other.
  template <class Side, class Main>
  void in_parallel(const Side& side, const Main& main) const {
    side(*this);
    main(*this);
  }

 private:
  const gh::Launch* on_;
};

}  // namespace hmc
