#include "plugins/hmc/operation/setting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plugins/hmc/io/study_folder.hpp"

namespace hmc {
namespace {

constexpr Sizes published{{144, 192, 144}, {69, 88, 70}, 2, 3, 4, 157, 89, 2107};

Extents read_extents(gh::Problem& p, const char* name, Extents fallback, const char* help) {
  const auto [x, y, z] = p.extents<3>(name, {fallback.x, fallback.y, fallback.z}, help);
  if (x * y * z > max_sites || std::max({x, y, z}) > 4096) {
    throw gh::BadInput{fmt::format(R"("{}" may have 2^26 voxels, and 4096 on an axis.)", name),
                       name};
  }
  return {static_cast<unsigned>(x), static_cast<unsigned>(y), static_cast<unsigned>(z)};
}

// The defaults keep the published proportions.
void read_geometry(gh::Problem& p, Sizes& sizes) {
  const Extents grid = read_extents(p, "grid", published.grid, "the periodic grid's x, y and z");
  const unsigned shortest = std::min({grid.x, grid.y, grid.z});
  if (shortest < 2) throw gh::BadInput{"the grid needs 2 sites or more on each axis.", "grid"};

  const auto share = [&](unsigned Extents::* axis) {
    return static_cast<unsigned>(
        gh::ceil_div(grid.*axis * published.box.*axis, published.grid.*axis));
  };
  const Extents box =
      read_extents(p, "box", {share(&Extents::x), share(&Extents::y), share(&Extents::z)},
                   "the corner of the grid that holds the mask");
  if (box.x > grid.x || box.y > grid.y || box.z > grid.z) {
    throw gh::BadInput{
        fmt::format("the box must fit in the {}x{}x{} grid.", grid.x, grid.y, grid.z), "box"};
  }
  sizes.grid = grid;
  sizes.box = box;
  sizes.spacing =
      p.real("spacing", std::max(published.spacing, std::ceil(144.0 / shortest)),
             "a voxel's side in mm; by default at least 2, and the grid 144 mm wide", {0.01, 1000});
}

// A folder's counts are the defaults. A parameter that contradicts them is an error.
void read_counts(gh::Problem& p, const StudyFolder* folder, Sizes& sizes) {
  const auto count = [&](const char* name, std::size_t synthetic, std::size_t in_folder,
                         gh::Range<std::int64_t> range, const char* help) {
    const auto fallback = static_cast<std::int64_t>(folder ? in_folder : synthetic);
    const std::int64_t value = p.integer(name, fallback, help, range);
    if (folder && value != fallback) {
      throw gh::BadInput{fmt::format(R"({} has {} {}. Leave "{}" out.)", folder->path.string(),
                                     fallback, name, name),
                         name};
    }
    return static_cast<unsigned>(value);
  };
  const auto in_proportion = [&](std::size_t part) {
    return gh::ceil_div(sizes.studies * part, published.studies);
  };
  sizes.covariates = count("covariates", published.covariates, folder ? folder->beta.size() : 0,
                           {1, max_covariates}, "the number of covariates of each study");
  sizes.fields = count("fields", std::min(published.fields, sizes.covariates),
                       folder ? folder->rho.size() : 0, {1, std::min(max_fields, sizes.covariates)},
                       "how many of the covariates, from the first, have a spatial effect");
  sizes.studies = count("studies", published.studies, folder ? folder->publication.size() : 0,
                        {1, max_studies}, "the number of studies");
  sizes.publications = count("publications", in_proportion(published.publications),
                             folder ? folder->publications : 0, {1, sizes.studies},
                             "the number of publications, each with a random effect");
  sizes.foci =
      count("foci", in_proportion(published.foci), folder ? folder->foci.size() / 4 : 0,
            {0, max_foci}, "the total number of foci; with none, a synthetic mask is empty");
}

}  // namespace

Setting::Setting(gh::Problem& p) {
  read_geometry(p, sizes);
  const std::string path = p.path("data", "a folder in the original program's layout");
  if (!path.empty()) folder = std::make_shared<const StudyFolder>(path, sizes.box);
  read_counts(p, folder.get(), sizes);
  all_rho = p.real("all_rho", 0,
                   "one value for every rho; with 0 they are random, or come from the folder");
  if (all_rho != 0 && (all_rho < rho_min || all_rho > rho_max)) {
    throw gh::BadInput{fmt::format("rho must be from {} to {}.", rho_min, rho_max), "all_rho"};
  }
}

Model::Model(gh::Problem& p)
    : Setting{p},
      mask{p.input<std::uint8_t>("mask", {sizes.box.z, sizes.box.y, sizes.box.x},
                                 {.constant = true})},
      z{p.input<float>("z", {sizes.studies, sizes.covariates}, {.constant = true})},
      publication{p.input<std::int32_t>("publication", sizes.studies, {.constant = true})},
      foci{p.input<std::int32_t>("focus", {sizes.foci, 4}, {.constant = true})},
      has_own_studies{is_any_given(p, {"mask", "z", "publication", "focus"})} {}

bool is_any_given(const gh::Problem& p, std::initializer_list<const char*> inputs) {
  return std::ranges::any_of(inputs, [&](const char* name) { return p.given(name); });
}

}  // namespace hmc
