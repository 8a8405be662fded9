// The configs that are installed with gpuharness.
#pragma once

#include <filesystem>

namespace gpuharness {

// The file that a config's name on the command line stands for. builtin:NAME is an installed one,
// and so is configs/all.yaml where there is no `configs` folder. Throws BadInput.
std::filesystem::path own_or_installed(const std::filesystem::path& file);

}  // namespace gpuharness
