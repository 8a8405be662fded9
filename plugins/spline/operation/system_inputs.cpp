#include "plugins/spline/operation/system_inputs.hpp"

#include <algorithm>

#include "gpuharness/error.hpp"

namespace spline {
namespace {

// The reference reads the system itself and not these inputs, so a user's array is refused: it
// could only disagree.
template <class T>
gh::Input<T> described(gh::Problem& p, const std::string& name, const gh::Shape& shape) {
  if (p.given(name.c_str())) {
    throw gh::BadInput{
        '"' + name + R"(" describes the system, and cannot be replaced. Give "system".)", name};
  }
  return p.input<T>(name.c_str(), shape, {.constant = true});
}

std::size_t count_ions(const System& system) {
  std::size_t ions = 0;
  for (const Species& species : system.species) ions += species.ions.size();
  return ions;
}

}  // namespace

FunctorInput::FunctorInput(gh::Problem& p, const std::vector<Functor>& functors) {
  std::size_t longest = 0;
  for (const Functor& functor : functors) longest = std::max(longest, functor.parameters.size());
  rows = described<double>(p, "functors", {functors.size(), 3 + longest});
}

void FunctorInput::fill(const std::vector<Functor>& functors, const gh::Inputs& in) const {
  for (std::size_t i = 0; i < functors.size(); ++i) {
    const Functor& functor = functors[i];
    const std::array head{static_cast<double>(functor.parameters.size()), functor.cutoff,
                          functor.cusp};
    double* const row = &in[rows][i * rows.count / functors.size()];
    std::ranges::copy(functor.parameters, std::ranges::copy(head, row).out);
  }
}

SystemInputs::SystemInputs(gh::Problem& p, const System& system)
    : lattice{described<double>(p, "lattice", {3, 3})},
      spins{described<int>(p, "spins", 2)},
      functors{p, functors_of(system)},
      ions{described<double>(p, "ions", {count_ions(system), 4})} {}

void SystemInputs::fill(const System& system, const gh::Inputs& in) const {
  double* next = in[lattice].data();
  for (const Point& vector : system.lattice.value_or(Lattice{}))
    next = std::ranges::copy(vector, next).out;
  in[spins][0] = system.up;
  in[spins][1] = system.down;
  functors.fill(functors_of(system), in);
  next = in[ions].data();
  for (std::size_t species = 0; species < system.species.size(); ++species) {
    for (const Point& ion : system.species[species].ions) {
      next = std::ranges::copy(ion, next).out;
      *next++ = static_cast<double>(first_species + species);
    }
  }
}

}  // namespace spline
