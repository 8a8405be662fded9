// Reading results.json back.
#pragma once

#include <filesystem>

#include "harness/results/records.hpp"

namespace gpuharness {

// A folder stands for the results.json in it.
std::filesystem::path results_file(const std::filesystem::path& path);

// As read_results, several times faster, but without the comparison and the requirements. A case
// has only what identifies it, its status, its median and interval, and its share of the tolerance.
Results read_results_in_brief(const std::filesystem::path& path);

// Writing what it returns gives the same file. Keys that a later release added are passed over.
// Throws BadInput.
Results read_results(const std::filesystem::path& path);

}  // namespace gpuharness
