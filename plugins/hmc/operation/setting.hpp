// The parameters that every operation has, and the buffers that hold the studies.
#pragma once

#include <initializer_list>
#include <memory>

#include "gpuharness/problem.hpp"
#include "plugins/hmc/operation/sizes.hpp"

namespace hmc {

struct StudyFolder;

struct Setting {
  explicit Setting(gh::Problem& p);

  Sizes sizes{};
  std::shared_ptr<const StudyFolder> folder;  // null for synthetic data
  double all_rho = 0;                         // 0 if each rho is drawn or read from the folder
};

struct Model : Setting {
  explicit Model(gh::Problem& p);

  gh::Input<std::uint8_t> mask;
  gh::Input<float> z;
  gh::Input<std::int32_t> publication;
  gh::Input<std::int32_t> foci;  // rows of x, y, z and study, counted from 0
  bool has_own_studies;          // one of those four is the user's own array
};

bool is_any_given(const gh::Problem& p, std::initializer_list<const char*> inputs);

inline gh::Shape stack_of(unsigned count, Extents extents) {
  return {count, extents.z, extents.y, extents.x};
}

}  // namespace hmc
