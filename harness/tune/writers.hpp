// Writes the results of tuning, as a table and as a config.
#pragma once

#include <ostream>

#include "harness/tune/tuner.hpp"

namespace gpuharness {

void write_tuning(std::ostream& out, const Tuning& tuning, bool colour);

// One benchmark for each winner. Its paths are relative to `folder`, where it is to be saved.
void write_tuned_config(std::ostream& out, const std::vector<Tuning>& tunings,
                        const RunnerSettings& settings, const std::filesystem::path& folder);

}  // namespace gpuharness
