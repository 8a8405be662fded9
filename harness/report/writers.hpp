// One writer for each format.
#pragma once

#include <filesystem>
#include <ostream>
#include <string_view>

#include "harness/results/records.hpp"

namespace gpuharness {

void write_results_json(std::ostream& out, const Results& results);

// Google Benchmark's format, for its compare.py.
void write_benchmark_json(std::ostream& out, const Results& results);

void write_csv(std::ostream& out, const Results& results);
void write_junit(std::ostream& out, const Results& results);
void write_markdown(std::ostream& out, const Results& results);

// `results_json` is what write_results_json makes of the same results.
void write_html(std::ostream& out, const Results& results, std::string_view results_json);

void write_console(std::ostream& out, const Results& results, bool colour);

// Part of the console's page, which leaves out the cases of which there is nothing to say.
void write_comparison(std::ostream& out, const Changes& changes, bool every_case, bool colour);

// Every file format, each under its name. Each file appears whole or not at all.
void write_reports(const std::filesystem::path& folder, const Results& results);

// The same but for results.json, which is left alone.
void write_derived_reports(const std::filesystem::path& folder, const Results& results);

}  // namespace gpuharness
