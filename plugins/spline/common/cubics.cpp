#include "plugins/spline/common/cubics.hpp"

namespace spline {

std::vector<Functor> functors_of(const System& system) {
  std::vector<Functor> functors{system.pairs.begin(), system.pairs.end()};
  for (const Species& species : system.species) functors.push_back(species.functor);
  return functors;
}

std::vector<double> coefficients_of(const Functor& functor) {
  const std::vector<double>& p = functor.parameters;
  std::vector<double> c{p[1] -
                        2 * functor.cusp * functor.cutoff / static_cast<double>(p.size() + 1)};
  c.insert(c.end(), p.begin(), p.end());
  c.resize(p.size() + 4);
  return c;
}

Tables::Tables(const std::vector<Functor>& functors) {
  const auto narrow = [](double x) { return static_cast<float>(x); };
  for (const Functor& functor : functors) {
    const std::vector<double> c = coefficients_of(functor);
    const auto intervals = static_cast<double>(c.size() - 3);
    const double cutoff = functor.cutoff;
    knots.push_back({narrow(1 / cutoff), narrow(intervals), narrow(intervals / cutoff),
                     floor_shift + static_cast<float>(cubics.size())});
    for (std::size_t k = 0; k + 3 < c.size(); ++k) {
      cubics.push_back({narrow((c[k] + 4 * c[k + 1] + c[k + 2]) / 6), narrow((c[k + 2] - c[k]) / 2),
                        narrow((c[k] + c[k + 2]) / 2 - c[k + 1]),
                        narrow((c[k + 3] - c[k]) / 6 + (c[k + 1] - c[k + 2]) / 2)});
    }
    cubics.emplace_back();
  }
}

}  // namespace spline
