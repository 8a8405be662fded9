// --dump: a case's buffers as .npy files.
#pragma once

#include <filesystem>
#include <string>

#include "harness/run/prepared_problem.hpp"

namespace gpuharness {

// One path component that no other id has, whatever the id holds.
std::string dump_folder_name(const std::string& id);

// in.BUFFER.npy and expected.BUFFER.npy. Expected reals are float64, and NaN where unstated.
void dump_problem(const std::filesystem::path& folder, const PreparedProblem& prepared);

// out.BUFFER.npy
void dump_outputs(const std::filesystem::path& folder, const PreparedProblem& prepared,
                  const Workspace& workspace, Backend& backend);

}  // namespace gpuharness
