// A folder of data in the original program's layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "plugins/hmc/operation/sizes.hpp"

namespace hmc {

inline constexpr unsigned max_studies = 100'000;
inline constexpr unsigned max_foci = 10'000'000;
inline constexpr unsigned max_steps = 100'000;

// All numbering is from 0 here, whatever it is in the files.
struct StudyFolder {
  // The files state only the box's volume, so the caller gives its extents. This reads and checks
  // all files except gamma.txt and seed.dat.
  StudyFolder(std::filesystem::path folder, Extents box);

  // Empty if the folder has no starting values.
  [[nodiscard]] std::vector<float> read_gamma(const Sizes& sizes) const;
  [[nodiscard]] std::uint64_t read_seed() const;

  std::filesystem::path path;
  unsigned steps = 0;  // L + 1
  bool differences = false;
  double generator_state = 0;
  unsigned publications = 0;
  std::vector<std::uint8_t> mask;
  std::vector<float> z;
  std::vector<std::int32_t> publication;
  std::vector<std::int32_t> foci;  // rows of x, y, z and study
  std::vector<float> beta;
  std::vector<float> sigma;
  std::vector<float> rho;
  std::vector<float> mass;
};

}  // namespace hmc
