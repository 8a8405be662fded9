#include "plugins/hmc/common/device/fft.hpp"

#include <array>
#include <numbers>

namespace hmc {
namespace {

using Phasor = std::complex<float>;

// std::complex's own product also searches for infinities among NaNs, which is slow.
Phasor rotated(Phasor a, Phasor root) {
  return {a.real() * root.real() - a.imag() * root.imag(),
          a.real() * root.imag() + a.imag() * root.real()};
}

// Multiplies by i * sine.
Phasor quarter_turn(Phasor a, float sine) { return {-a.imag() * sine, a.real() * sine}; }

// One pass. It reads `stride` interleaved sequences, and writes radix * stride shorter ones.
struct FftPass {
  const LineFft::Line& roots;
  const Phasor* in;
  Phasor* out;
  std::size_t radix;
  std::size_t stride;
  std::size_t gap = roots.size() / radix;  // between the inputs of a butterfly

  // butterfly(x, store) reads x[r * gap], and calls store(k, value) with their transform.
  template <class Butterfly>
  void each(const Butterfly& butterfly) const {
    for (std::size_t first = 0; first < gap; first += stride) {
      for (std::size_t sequence = 0; sequence < stride; ++sequence) {
        Phasor* y = out + radix * first + sequence;
        butterfly(in + first + sequence, [&](std::size_t k, Phasor value) {
          y[k * stride] = k == 0 ? value : rotated(value, roots[k * first]);
        });
      }
    }
  }

  void radix_3() const {
    const float sine = roots[gap].imag();
    each([&](const Phasor* x, const auto& store) {
      const Phasor sum = x[gap] + x[2 * gap];
      const Phasor even = x[0] - 0.5F * sum;
      const Phasor odd = quarter_turn(x[gap] - x[2 * gap], sine);
      store(0, x[0] + sum);
      store(1, even + odd);
      store(2, even - odd);
    });
  }

  void radix_4() const {
    const float sine = roots[gap].imag();
    each([&](const Phasor* x, const auto& store) {
      const std::array sums{x[0] + x[2 * gap], x[gap] + x[3 * gap]};
      const Phasor even = x[0] - x[2 * gap];
      const Phasor odd = quarter_turn(x[gap] - x[3 * gap], sine);
      store(0, sums[0] + sums[1]);
      store(1, even + odd);
      store(2, sums[0] - sums[1]);
      store(3, even - odd);
    });
  }

  void any_radix() const {
    each([&](const Phasor* x, const auto& store) {
      for (std::size_t k = 0; k < radix; ++k) {
        Phasor sum = x[0];
        for (std::size_t r = 1, power = 0; r < radix; ++r) {
          power += k * gap;
          if (power >= roots.size()) power -= roots.size();
          sum += rotated(x[r * gap], roots[power]);
        }
        store(k, sum);
      }
    });
  }
};

}  // namespace

LineFft::LineFft(unsigned length, bool is_inverse) {
  const double step = (is_inverse ? 2 : -2) * std::numbers::pi / length;
  for (unsigned k = 0; k < length; ++k) roots_.emplace_back(std::polar(1.0, step * k));
  for (; length % 4 == 0; length /= 4) radices_.push_back(4);
  for (unsigned radix = 2; length > 1; ++radix) {
    for (; length % radix == 0; length /= radix) radices_.push_back(radix);
  }
}

void LineFft::operator()(Line& line, Line& scratch) const {
  std::size_t stride = 1;
  for (const unsigned radix : radices_) {
    const FftPass pass{roots_, line.data(), scratch.data(), radix, stride};
    if (radix == 4) {
      pass.radix_4();
    } else if (radix == 3) {
      pass.radix_3();
    } else {
      pass.any_radix();
    }
    line.swap(scratch);
    stride *= radix;
  }
}

}  // namespace hmc
