#include "plugins/hmc/common/device/host.hpp"

#include <kissfft/kiss_fft.h>

namespace hmc {
namespace {

using Line = std::vector<kiss_fft_cpx>;

std::array<std::shared_ptr<kiss_fft_state>, 3> plans_for(Extents grid, bool is_inverse) {
  const auto plan = [&](unsigned length) {
    return std::shared_ptr<kiss_fft_state>{
        kiss_fft_alloc(static_cast<int>(length), is_inverse ? 1 : 0, nullptr, nullptr), free};
  };
  return {plan(grid.x), plan(grid.y), plan(grid.z)};
}

// Calls body(line, in, out) on all cores, with two buffers of that length.
template <class Body>
void for_lines(std::size_t lines, unsigned length, const Body& body) {
  gh::parallel_ranges(lines, 1 + 16384 / length, [&](std::size_t begin, std::size_t end) {
    Line in(length);
    Line out(length);
    for (std::size_t line = begin; line < end; ++line) body(line, in, out);
  });
}

}  // namespace

HostDevice::Transforms::Transforms(const gh::Setup& /*setup*/, const Sizes& sizes)
    : sizes_{sizes},
      forward_{plans_for(sizes.grid, false)},
      inverse_{plans_for(sizes.grid, true)} {}

void HostDevice::Transforms::across_rows(const Plans& plans, Complex* spectra) const {
  const Extents half = sizes_.grid.half_spectrum();
  for (const unsigned axis : {1, 2}) {
    const unsigned length = axis == 1 ? half.y : half.z;
    const std::size_t step = axis == 1 ? half.x : half.x * half.y;
    for_lines(sizes_.fields * half.volume() / length, length,
              [&](std::size_t line, Line& in, Line& out) {
                Complex* first = spectra + line / step * step * length + line % step;
                for (unsigned a = 0; a < length; ++a)
                  in[a] = {first[a * step].re, first[a * step].im};
                kiss_fft(plans[axis].get(), in.data(), out.data());
                for (unsigned a = 0; a < length; ++a) first[a * step] = {out[a].r, out[a].i};
              });
  }
}

void HostDevice::Transforms::forward(const HostDevice& device, const float* stack,
                                     Complex* spectra) const {
  const unsigned length = sizes_.grid.x;
  const unsigned kept = length / 2 + 1;
  in_stage(device.on_, "r2c", [&] {
    for_lines(sizes_.stack() / length, length, [&](std::size_t row, Line& in, Line& out) {
      for (unsigned x = 0; x < length; ++x) in[x] = {stack[row * length + x], 0};
      kiss_fft(forward_[0].get(), in.data(), out.data());
      for (unsigned x = 0; x < kept; ++x) spectra[row * kept + x] = {out[x].r, out[x].i};
    });
    across_rows(forward_, spectra);
  });
}

void HostDevice::Transforms::inverse(const HostDevice& device, Complex* spectra,
                                     float* stack) const {
  const unsigned length = sizes_.grid.x;
  const unsigned kept = length / 2 + 1;
  in_stage(device.on_, "c2r", [&] {
    across_rows(inverse_, spectra);
    for_lines(sizes_.stack() / length, length, [&](std::size_t row, Line& in, Line& out) {
      for (unsigned x = 0; x < length; ++x) {
        const Complex value = spectra[row * kept + std::min(x, length - x)];
        in[x] = {value.re, x < kept ? value.im : -value.im};
      }
      kiss_fft(inverse_[0].get(), in.data(), out.data());
      for (unsigned x = 0; x < length; ++x) stack[row * length + x] = out[x].r;
    });
  });
}

}  // namespace hmc
