// A history as a table and as a page.
#pragma once

#include <filesystem>
#include <ostream>

#include "harness/history/history.hpp"

namespace gpuharness {

// A row for each series. `with_runs` adds a table for each, with a row for each recent run.
void write_history_table(std::ostream& out, const History& history, bool with_runs, bool colour);

// Throws BadInput if the file exists and is no such page.
void write_history_page(const std::filesystem::path& file, const History& history);

}  // namespace gpuharness
