// One writer for each format.
#pragma once

#include <filesystem>
#include <ostream>

#include "harness/report/records.hpp"

namespace gpuharness {

void write_results_json(std::ostream& out, const Results& results);

// Google Benchmark's format, for its compare.py.
void write_benchmark_json(std::ostream& out, const Results& results);

void write_console(std::ostream& out, const Results& results, bool colour);

// Part of the console's page, which leaves out the cases of which there is nothing to say.
void write_comparison(std::ostream& out, const Changes& changes, bool every_case, bool colour);

// Every file format, each under its name.
void write_reports(const std::filesystem::path& folder, const Results& results);

}  // namespace gpuharness
