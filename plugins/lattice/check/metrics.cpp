#include "plugins/lattice/check/metrics.hpp"

#include "plugins/lattice/operation/links.hpp"

namespace lattice {

template <class T>
std::vector<std::pair<std::string, double>> gauge_metrics(const Field& field,
                                                          std::span<const T> stored,
                                                          const std::string& suffix) {
  if (!field.is_gauge_field()) return {};
  const auto link_at = [&](const Coordinates& site, int direction) {
    const T* first = &stored[field.layout.first_real(site, direction)];
    const auto real = [&](int c) -> double { return first[Layout::lanes * c]; };
    if (field.quaternions) return from_quaternion(real(0), real(1), real(2), real(3));
    Matrix link(field.colors, field.colors);
    for (int i = 0; i < link.size(); ++i) link.data()[i] = {real(2 * i), real(2 * i + 1)};
    return link;
  };
  const auto seen = references::lattice::observe(field.layout.extents, link_at);
  return {{"plaquette" + suffix, seen.plaquette},
          {"unitarity" + suffix, seen.unitarity_defect},
          {"determinant" + suffix, seen.determinant_defect}};
}

template std::vector<std::pair<std::string, double>> gauge_metrics(const Field&,
                                                                   std::span<const float>,
                                                                   const std::string&);
template std::vector<std::pair<std::string, double>> gauge_metrics(const Field&,
                                                                   std::span<const double>,
                                                                   const std::string&);

}  // namespace lattice
