#include "references/lattice/observables.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <vector>

namespace references::lattice {
namespace {

constexpr int time_axis = 3;

Coordinates step(Coordinates site, int direction, const Coordinates& extents) {
  site[direction] = (site[direction] + 1) % extents[direction];
  return site;
}

void add(Observables& sum, const Observables& part) {
  sum.plaquette += part.plaquette;
  sum.link_trace += part.link_trace;
  sum.weighted_plaquette += part.weighted_plaquette;
  sum.unitarity_defect = std::max(sum.unitarity_defect, part.unitarity_defect);
  sum.determinant_defect = std::max(sum.determinant_defect, part.determinant_defect);
}

// At a fixed size Eigen needs no pivoting, which is most of the cost.
std::complex<double> determinant(const Matrix& u) {
  return u.rows() == 3 ? u.topLeftCorner<3, 3>().determinant() : u.determinant();
}

bool is_open_in_time(const Coordinates& extents, const Links& links) {
  for (std::int64_t i = 0; i < extents[0] * extents[1] * extents[2]; ++i) {
    const Coordinates site{i % extents[0], i / extents[0] % extents[1],
                           i / (extents[0] * extents[1]), extents[time_axis] - 1};
    if (!links(site, time_axis).isZero(0)) return false;
  }
  return extents[time_axis] > 1;
}

Observables at_site(const Coordinates& x, const Coordinates& extents, const Links& links,
                    bool is_open) {
  const std::array<Matrix, 4> u{links(x, 0), links(x, 1), links(x, 2), links(x, 3)};
  const Eigen::Index n = u[0].rows();
  const auto colors = static_cast<double>(n);
  const bool is_last = is_open && x[time_axis] == extents[time_axis] - 1;
  const bool is_end = is_last || (is_open && x[time_axis] == 0);
  Observables sum{};
  for (int mu = 0; mu < (is_last ? time_axis : 4); ++mu) {
    const Matrix defect = u[mu].lazyProduct(u[mu].adjoint()) - Matrix::Identity(n, n);
    add(sum, {.link_trace = u[mu].trace().real() / (4 * colors),
              .unitarity_defect = std::sqrt(defect.cwiseAbs2().maxCoeff()),
              .determinant_defect = std::sqrt(std::norm(determinant(u[mu]) - 1.0))});
    for (int nu = mu + 1; nu < 4; ++nu) {
      // The two paths from x to x + mu + nu; tr A B^+ is the sum of A times the conjugate of B.
      const Matrix first = u[mu].lazyProduct(links(step(x, mu, extents), nu));
      const Matrix second = u[nu].lazyProduct(links(step(x, nu, extents), mu));
      const double plaquette = first.cwiseProduct(second.conjugate()).sum().real() / (6 * colors);
      sum.plaquette += plaquette;
      sum.weighted_plaquette += is_end && nu != time_axis ? plaquette / 2 : plaquette;
    }
  }
  return sum;
}

}  // namespace

Observables observe(const Coordinates& extents, const Links& links) {
  const bool is_open = is_open_in_time(extents, links);
  const std::int64_t planes = extents[2] * extents[3];
  std::vector<Observables> of_plane(planes);
#pragma omp parallel for
  for (std::int64_t plane = 0; plane < planes; ++plane) {
    for (std::int64_t y = 0; y < extents[1]; ++y) {
      for (std::int64_t x = 0; x < extents[0]; ++x) {
        add(of_plane[plane],
            at_site({x, y, plane % extents[2], plane / extents[2]}, extents, links, is_open));
      }
    }
  }
  Observables mean{};
  for (const Observables& part : of_plane) add(mean, part);
  const auto sites = static_cast<double>(planes * extents[0] * extents[1]);
  mean.plaquette /= sites;
  mean.link_trace /= sites;
  const auto slices = static_cast<double>(extents[time_axis]);
  mean.weighted_plaquette /= is_open ? sites / slices * (slices - 1) : sites;
  return mean;
}

}  // namespace references::lattice
