// Writes a history as a console table and as an HTML page.
#pragma once

#include <filesystem>
#include <ostream>

#include "harness/history/history.hpp"

namespace gpuharness {

// Writes a row for each series. `with_runs` adds a table of each series' recent runs.
void write_history_table(std::ostream& out, const History& history, bool with_runs, bool colour);

// Throws BadInput if the file exists and is not a history page.
void write_history_page(const std::filesystem::path& file, const History& history);

}  // namespace gpuharness
