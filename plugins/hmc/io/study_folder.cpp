#include "plugins/hmc/io/study_folder.hpp"

#include <fmt/format.h>

#include <bit>

#include "plugins/hmc/io/number_file.hpp"

namespace hmc {
namespace {

constexpr const char* for_each_study = "one for each study that setup.txt counts";

// The order of the values in setup.txt.
namespace setup_entry {
enum : std::uint8_t {
  box_volume,
  foci,
  studies,
  covariates,
  fields,
  leapfrog_steps,
  generator_state,
  field_beta_mass,
  sigma_mass,
  rho_mass,
  global_beta_mass,
  differences,
  count
};
}  // namespace setup_entry

std::vector<float> masses_in(const NumberFile& setup, unsigned covariates, unsigned fields) {
  std::vector<float> mass;
  const auto add = [&](std::size_t entry, unsigned count) {
    const auto value = static_cast<float>(setup.real(entry));
    if (count > 0 && value <= 0) setup.refuse(entry, "a mass must be positive.");
    mass.insert(mass.end(), count, value);
  };
  add(setup_entry::field_beta_mass, fields);
  add(setup_entry::global_beta_mass, covariates - fields);
  add(setup_entry::sigma_mass, fields);
  add(setup_entry::rho_mass, fields);
  return mass;
}

// If the box's x and z are equal, a transposed mask has the same shape as a correct one, so the
// shape is not checked.
void read_mask(StudyFolder& folder, Extents box) {
  const unsigned columns = box.x == box.z ? 1 : box.x;
  const NumberFile voxels{folder.path / "mask.txt", box.volume() / columns, columns,
                          "a number for each voxel of the box, with x fastest",
                          LineBreaks::anywhere};
  for (unsigned v = 0; v < box.volume(); ++v) {
    folder.mask.push_back(static_cast<std::uint8_t>(voxels.integer(v, "a voxel", 0, 1)));
  }
}

void read_publications(StudyFolder& folder, unsigned studies) {
  const NumberFile file{folder.path / "inputs/paper.txt", studies, 1, for_each_study};
  unsigned last = 0;
  for (unsigned i = 0; i < studies; ++i) {
    last = file.integer(i, "this publication (they count from 0, in order and without gaps)", last,
                        i == 0 ? 0 : last + 1);
    folder.publication.push_back(static_cast<std::int32_t>(last));
  }
  folder.publications = last + 1;
}

void read_foci(StudyFolder& folder, Extents box, unsigned foci) {
  const auto studies = static_cast<unsigned>(folder.publication.size());
  const NumberFile file{folder.path / "inputs/foci.txt", foci, 4,
                        "one for each focus that setup.txt counts"};
  std::vector<unsigned> found(studies);
  for (unsigned first = 0; first < 4 * foci; first += 4) {
    const Voxel at{file.integer(first, "the focus is outside the box: x", 1, box.x) - 1,
                   file.integer(first + 1, "the focus is outside the box: y", 1, box.y) - 1,
                   file.integer(first + 2, "the focus is outside the box: z", 1, box.z) - 1};
    const unsigned study = file.integer(first + 3, "the study number", 1, studies) - 1;
    if (folder.mask[box.index(at)] == 0) {
      file.refuse(first, "the focus is outside the mask, where the intensity is zero.");
    }
    for (const unsigned value : {at.x, at.y, at.z, study}) {
      folder.foci.push_back(static_cast<std::int32_t>(value));
    }
    ++found[study];
  }

  const NumberFile counts{folder.path / "inputs/counts.txt", studies, 1, for_each_study};
  for (unsigned i = 0; i < studies; ++i) {
    if (counts.real(i) == found[i]) continue;
    counts.refuse(i, fmt::format("the count of study {} is {}, but foci.txt gives it {} foci.",
                                 i + 1, counts.real(i), found[i]));
  }
}

void read_start(StudyFolder& folder, unsigned covariates, unsigned fields) {
  const std::filesystem::path inputs = folder.path / "inputs";
  folder.beta = NumberFile{inputs / "beta.txt", covariates, 1, "one for each covariate"}.reals();
  folder.sigma = NumberFile{inputs / "sigma.txt", fields, 1, "one for each field"}.reals();
  const NumberFile rho{inputs / "rho.txt", fields, 1, "one for each field"};
  for (unsigned k = 0; k < fields; ++k) {
    if (rho.real(k) >= rho_min && rho.real(k) <= rho_max) continue;
    rho.refuse(k,
               fmt::format("rho is {}, and must be from {} to {}.", rho.real(k), rho_min, rho_max));
  }
  folder.rho = rho.reals();
}

}  // namespace

StudyFolder::StudyFolder(std::filesystem::path folder, Extents box) : path{std::move(folder)} {
  namespace entry = setup_entry;
  const NumberFile setup{path / "inputs/setup.txt", entry::count, 1, "see docs/hmc.md"};
  if (setup.real(entry::box_volume) != box.volume()) {
    setup.refuse(entry::box_volume,
                 fmt::format(R"(the box has {} voxels, but "box" is {}x{}x{}, which has {}. )"
                             R"(Give its extents in "box".)",
                             setup.real(entry::box_volume), box.x, box.y, box.z, box.volume()));
  }
  const unsigned studies = setup.integer(entry::studies, "the number of studies", 1, max_studies);
  const unsigned covariates =
      setup.integer(entry::covariates, "the number of covariates", 1, max_covariates);
  const unsigned fields =
      setup.integer(entry::fields, "the number of fields", 1, std::min(covariates, max_fields));
  steps = setup.integer(entry::leapfrog_steps, "the number of steps", 0, max_steps - 1) + 1;
  differences = setup.integer(entry::differences, "the flag for differences", 0, 1) == 1;
  generator_state = setup.real(entry::generator_state);
  mass = masses_in(setup, covariates, fields);

  read_mask(*this, box);
  z = NumberFile{path / "inputs/Z.txt", studies, covariates, for_each_study}.reals();
  read_publications(*this, studies);
  read_foci(*this, box, setup.integer(entry::foci, "the number of foci", 0, max_foci));
  read_start(*this, covariates, fields);
}

std::vector<float> StudyFolder::read_gamma(const Sizes& sizes) const {
  const std::filesystem::path file = path / "inputs/gamma.txt";
  if (!exists(symlink_status(file))) return {};  // a broken link is reported below
  return NumberFile{file, sizes.fields, sizes.sites(),
                    "a number for each site of the grid, field by field", LineBreaks::anywhere}
      .reals();
}

std::uint64_t StudyFolder::read_seed() const {
  const NumberFile file{path / "inputs/seed.dat", 3, 1, "the generator's three seeds"};
  auto seed = std::bit_cast<std::uint64_t>(generator_state);
  for (int i = 0; i < 3; ++i) {
    seed = std::rotl(seed, 21) * 0x9e37'79b9'7f4a'7c15 + std::bit_cast<std::uint64_t>(file.real(i));
  }
  return seed;
}

}  // namespace hmc
