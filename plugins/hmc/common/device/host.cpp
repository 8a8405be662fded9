#include "plugins/hmc/common/device/host.hpp"

namespace hmc {
namespace {

using Line = LineFft::Line;

std::array<LineFft, 3> plans_for(Extents grid, bool is_inverse) {
  return {LineFft{grid.x, is_inverse}, LineFft{grid.y, is_inverse}, LineFft{grid.z, is_inverse}};
}

// Calls body(line, values, scratch) on all cores, with two buffers of that length.
template <class Body>
void for_lines(std::size_t lines, unsigned length, const Body& body) {
  gh::parallel_ranges(lines, 1 + 16384 / length, [&](std::size_t begin, std::size_t end) {
    Line values(length);
    Line scratch(length);
    for (std::size_t line = begin; line < end; ++line) body(line, values, scratch);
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
              [&](std::size_t line, Line& values, Line& scratch) {
                Complex* first = spectra + line / step * step * length + line % step;
                for (unsigned a = 0; a < length; ++a)
                  values[a] = {first[a * step].re, first[a * step].im};
                plans[axis](values, scratch);
                for (unsigned a = 0; a < length; ++a)
                  first[a * step] = {values[a].real(), values[a].imag()};
              });
  }
}

void HostDevice::Transforms::forward(const HostDevice& device, const float* stack,
                                     Complex* spectra) const {
  const unsigned length = sizes_.grid.x;
  const unsigned kept = length / 2 + 1;
  in_stage(device.on_, "r2c", [&] {
    for_lines(sizes_.stack() / length, length, [&](std::size_t row, Line& values, Line& scratch) {
      for (unsigned x = 0; x < length; ++x) values[x] = {stack[row * length + x], 0};
      forward_[0](values, scratch);
      for (unsigned x = 0; x < kept; ++x)
        spectra[row * kept + x] = {values[x].real(), values[x].imag()};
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
    for_lines(sizes_.stack() / length, length, [&](std::size_t row, Line& values, Line& scratch) {
      for (unsigned x = 0; x < length; ++x) {
        const Complex value = spectra[row * kept + std::min(x, length - x)];
        values[x] = {value.re, x < kept ? value.im : -value.im};
      }
      inverse_[0](values, scratch);
      for (unsigned x = 0; x < length; ++x) stack[row * length + x] = values[x].real();
    });
  });
}

}  // namespace hmc
