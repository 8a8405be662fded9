// What compute-sanitizer wrote to its log.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace gpuharness {

// Returns the non-empty lines of a tool's log, without the sanitizer's banner and prefix.
std::vector<std::string> log_lines(const std::filesystem::path& file);

struct SanitizerReport {
  explicit SanitizerReport(const std::filesystem::path& file);

  // "the sanitizer found: ... (ERROR SUMMARY: 2 errors)"
  [[nodiscard]] std::string reason() const;

  bool has_verdict = false;
  std::optional<std::string> findings;  // the summary line that counts them, if there are any
  std::vector<std::string> first_lines;
};

}  // namespace gpuharness
