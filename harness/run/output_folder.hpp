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

// What `report` writes; those and results.json; those and what a run keeps while it is unfinished.
FileNames derived_report_files();
FileNames report_files();
FileNames run_files();

// Whether the path ends in reports/latest.
bool is_latest_link(const std::filesystem::path& path);

// The same file by a path that does not lead through reports/latest, and so stays true.
std::filesystem::path without_latest_link(const std::filesystem::path& path);

// Makes the folder if need be, and returns it. Refuses it if one of the `files` there is among the
// `inputs`, or was not written by gpuharness.
std::filesystem::path open_folder_itself(const std::filesystem::path& folder,
                                         const FileNames& files, const Paths& inputs = {});

// The same, but reports/latest stands for a new folder beside it, named by the time and the label.
// The link then leads there.
std::filesystem::path open_output_folder(const std::filesystem::path& out, const std::string& label,
                                         const FileNames& files, const Paths& inputs = {});

}  // namespace gpuharness
