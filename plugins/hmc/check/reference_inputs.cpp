#include "plugins/hmc/check/reference_inputs.hpp"

#include <fmt/format.h>

#include <cmath>

namespace hmc {
namespace {

template <class T, class Test>
void require_each(std::span<const T> values, const char* name, const char* wanted,
                  const Test& test) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (test(values[i])) continue;
    throw gh::BadInput{fmt::format(R"(hmc: element {} of the input "{}" is {}, and must be {}.)", i,
                                   name, values[i], wanted),
                       name};
  }
}

ref::Extents extents_of(Extents extents) { return {extents.x, extents.y, extents.z}; }

}  // namespace

ref::Values finite_view(std::span<const float> values, const char* name) {
  require_each(values, name, "finite", [](float value) { return std::isfinite(value); });
  return values;
}

ref::Reals finite(std::span<const float> values, const char* name) {
  finite_view(values, name);
  return {values.begin(), values.end()};
}

ref::Reals positive(std::span<const float> values, const char* name) {
  require_each(values, name, "positive", [](float value) { return value > 0; });
  return finite(values, name);
}

ref::Reals valid_rho(std::span<const float> rho) {
  require_each(rho, "rho", "from 0.35 to 2", [](float value) {
    return value >= static_cast<float>(rho_min) && value <= rho_max;
  });
  return {rho.begin(), rho.end()};
}

void require_float_range(double error) {
  if (error < 1e25) return;
  throw gh::BadInput{
      "hmc: the results leave the range of float32. Make beta, sigma or epsilon smaller."};
}

ref::Data data_of(const Sizes& sizes) {
  ref::Data data;
  data.grid = {extents_of(sizes.grid), sizes.spacing};
  data.box = extents_of(sizes.box);
  data.fields = sizes.fields;
  data.covariates = sizes.covariates;
  data.publications = sizes.publications;
  return data;
}

ref::Data data_of(const Sizes& sizes, std::span<const std::uint8_t> mask, std::span<const float> z,
                  std::span<const std::int32_t> publication, std::span<const std::int32_t> foci) {
  ref::Data data = data_of(sizes);
  for (std::size_t v = 0; v < mask.size(); ++v) {
    if (mask[v] != 0) data.mask.push_back(v);
  }
  data.z = finite(z, "z");
  require_each(publication, "publication", R"(from 0 to below "publications")",
               [&](std::size_t number) { return number < data.publications; });
  data.publication.assign(publication.begin(), publication.end());

  for (std::size_t focus = 0; 4 * focus < foci.size(); ++focus) {
    const auto entry = [&](std::size_t column) -> std::size_t { return foci[4 * focus + column]; };
    const ref::Extents at{entry(0), entry(1), entry(2)};
    const bool is_in_box = at[0] < data.box[0] && at[1] < data.box[1] && at[2] < data.box[2];
    if (!is_in_box || mask[ref::index_of(at, data.box)] == 0 || entry(3) >= data.studies()) {
      throw gh::BadInput{
          fmt::format(
              R"(hmc: row {} of the input "focus" must be the x, y and z of a voxel of the )"
              "mask, and a study, each counted from 0.",
              focus),
          "focus"};
    }
    data.foci.push_back({ref::index_of(at, data.box), entry(3)});
  }
  return data;
}

ref::Point scalars_of(const Point<std::span<const float>>& at) {
  return {{}, finite(at.beta, "beta"), finite(at.sigma, "sigma"), valid_rho(at.rho)};
}

ref::Position position_of(const Point<std::span<const float>>& at) {
  return {finite_view(at.gamma, "gamma"), scalars_of(at)};
}

ref::Point scalars_as_point(const Sizes& sizes, const ref::Reals& scalars) {
  const auto sigma = scalars.begin() + sizes.first_sigma();
  const auto rho = scalars.begin() + sizes.first_rho();
  return {{}, {scalars.begin(), sigma}, {sigma, rho}, {rho, scalars.end()}};
}

}  // namespace hmc
