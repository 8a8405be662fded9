// Converts the buffers to the reference's types. A user's own arrays are validated here, before any
// variant sees them.
#pragma once

#include <span>
#include <stdexcept>

#include "gpuharness/error.hpp"
#include "plugins/hmc/operation/operations.hpp"
#include "references/hmc/chain.hpp"
#include "references/hmc/maps.hpp"

namespace hmc {

namespace ref = references::hmc;

ref::Values finite_view(std::span<const float> values, const char* name);
ref::Reals finite(std::span<const float> values, const char* name);
ref::Reals positive(std::span<const float> values, const char* name);
ref::Reals valid_rho(std::span<const float> rho);

// Refuses inputs whose expected rounding error is so large that the results may overflow float32.
void require_float_range(double error);

// The sizes alone, without any studies.
ref::Data data_of(const Sizes& sizes);

ref::Data data_of(const Sizes& sizes, std::span<const std::uint8_t> mask, std::span<const float> z,
                  std::span<const std::int32_t> publication, std::span<const std::int32_t> foci);

// `in` is a gh::Inputs, a gh::Reference or a gh::Review.
template <class Phase>
ref::Data data_of(const Model& model, const Phase& in) {
  return data_of(model.sizes, in[model.mask], in[model.z], in[model.publication], in[model.foci]);
}

ref::Point scalars_of(const Point<std::span<const float>>& at);
ref::Position position_of(const Point<std::span<const float>>& at);

// Splits one list into beta, sigma and rho.
ref::Point scalars_as_point(const Sizes& sizes, const ref::Reals& scalars);

// The reference throws domain_error if an eigenvalue is not positive. This reports that as bad
// input.
template <class Body>
decltype(auto) refusing_bad_grids(const Body& body) {
  try {
    return body();
  } catch (const std::domain_error& error) {
    throw gh::BadInput{std::string{"hmc: "} + error.what(), "grid"};
  }
}

}  // namespace hmc
