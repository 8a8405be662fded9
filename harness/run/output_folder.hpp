// Where a command writes, and what it may replace there. Every failure is a BadInput.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gpuharness {

using FileNames = std::vector<std::string>;
using Paths = std::vector<std::filesystem::path>;

inline constexpr const char* journal_file = "journal.jsonl";
inline constexpr const char* previous_journal_file = "journal.previous.jsonl";
inline constexpr const char* previous_results_file = "results.previous.json";
inline constexpr const char* unfinished_file = "UNFINISHED";

// The files that `report` writes. Each later list adds to the one before: first results.json, and
// then the files that a run keeps while it is unfinished.
FileNames derived_report_files();
FileNames report_files();
FileNames run_files();

// Whether the path ends in reports/latest.
bool is_latest_link(const std::filesystem::path& path);

// Resolves reports/latest in the path, so that the path stays valid when the link moves.
std::filesystem::path without_latest_link(const std::filesystem::path& path);

// Creates the folder if necessary, and returns it. Throws if one of the `files` in it is among the
// `inputs`, or was not written by gpuharness.
std::filesystem::path open_folder_itself(const std::filesystem::path& folder,
                                         const FileNames& files, const Paths& inputs = {});

// The same, except that for reports/latest it creates a new folder in reports/, named by the time
// and the label, and points the link at it.
std::filesystem::path open_output_folder(const std::filesystem::path& out, const std::string& label,
                                         const FileNames& files, const Paths& inputs = {});

}  // namespace gpuharness
