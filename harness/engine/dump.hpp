// --dump: a case's buffers as .npy files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/engine/prepared_problem.hpp"

namespace gpuharness {

// A folder name that is safe and unique, whatever characters the id has.
std::string dump_folder_name(const std::string& id);

// Where a case's dump is written until it is whole. The path is relative to the folder of --dump.
std::string partial_dump_name(const std::string& id, std::int64_t seed);

// If the partial dump has every output, its files replace those of the case's earlier dump. Returns
// where the new files now are, relative to `root`, or nothing if there are none.
std::optional<std::string> settle_dump(const std::filesystem::path& root, const std::string& id,
                                       std::int64_t seed);

// Writes in.BUFFER.npy and expected.BUFFER.npy. Expected reals are float64, and NaN where the
// reference gives no value.
void dump_problem(const std::filesystem::path& folder, const PreparedProblem& prepared);

// Writes out.BUFFER.npy.
void dump_outputs(const std::filesystem::path& folder, const PreparedProblem& prepared,
                  const Workspace& workspace, Backend& backend);

}  // namespace gpuharness
