// Where a field's reals lie in GPU memory. The formula is the same in both precisions, which is why
// a conversion may treat the field as a flat array.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace lattice {

// The order is x, y, z, t, which is also the order of the directions.
using Coordinates = std::array<std::int64_t, 4>;

// Even sites come first, then odd ones, and each half is padded to a multiple of 32 sites. The same
// real of 32 consecutive sites is contiguous.
struct Layout {
  static constexpr std::size_t lanes = 32;

  Coordinates extents{};
  std::size_t reals_per_site = 0;

  [[nodiscard]] std::size_t sites() const {
    return extents[0] * extents[1] * extents[2] * extents[3];
  }
  [[nodiscard]] std::size_t padded_sites() const { return even_run() + padded(sites() / 2); }
  [[nodiscard]] std::size_t reals() const { return padded_sites() * reals_per_site; }

  // Sites are numbered with x fastest.
  [[nodiscard]] std::size_t number(const Coordinates& site) const {
    return site[0] + extents[0] * (site[1] + extents[1] * (site[2] + extents[2] * site[3]));
  }

  [[nodiscard]] Coordinates site(std::size_t number) const {
    Coordinates site{};
    for (std::size_t axis = 0; axis < site.size(); ++axis) {
      site[axis] = static_cast<std::int64_t>(number % extents[axis]);
      number /= extents[axis];
    }
    return site;
  }

  // The index of the site's first real. Real c is `lanes * c` further on. For any extents, sites 2k
  // and 2k + 1 differ in parity, so k is a site's index within its half.
  [[nodiscard]] std::size_t first_real(const Coordinates& site) const {
    const bool is_odd = (site[0] + site[1] + site[2] + site[3]) % 2 != 0;
    const std::size_t place = (is_odd ? even_run() : 0) + number(site) / 2;
    return lanes * reals_per_site * (place / lanes) + place % lanes;
  }

  // A site's four links are stored in the order t, x, y, z.
  [[nodiscard]] std::size_t first_real(const Coordinates& site, int direction) const {
    return first_real(site) + lanes * (reals_per_site / 4) * ((direction + 1) % 4);
  }

 private:
  static std::size_t padded(std::size_t count) { return (count + lanes - 1) / lanes * lanes; }
  [[nodiscard]] std::size_t even_run() const { return padded((sites() + 1) / 2); }
};

}  // namespace lattice
