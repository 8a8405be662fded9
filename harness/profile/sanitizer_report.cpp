#include "harness/profile/sanitizer_report.hpp"

#include <fmt/format.h>

#include <fstream>

#include "harness/common/text.hpp"

namespace gpuharness {

std::vector<std::string> log_lines(const std::filesystem::path& file) {
  std::vector<std::string> lines;
  std::ifstream in{file};
  for (std::string line; std::getline(in, line);) {
    const std::string_view text =
        trim(line.starts_with("=========") ? std::string_view{line}.substr(9) : line);
    if (!text.empty() && text != "COMPUTE-SANITIZER") lines.emplace_back(text);
  }
  return lines;
}

// A "LEAK SUMMARY" line is ignored, because the error summary after it also counts the leaks.
SanitizerReport::SanitizerReport(const std::filesystem::path& file) : first_lines{log_lines(file)} {
  for (const std::string& line : first_lines) {
    if (!line.starts_with("ERROR SUMMARY: ") && !line.starts_with("RACECHECK SUMMARY: ")) continue;
    has_verdict = true;
    if (!findings && line.find(" SUMMARY: 0 ") == std::string::npos) findings = line;
  }
  first_lines.resize(std::min<std::size_t>(first_lines.size(), 6));
}

std::string SanitizerReport::reason() const {
  if (!findings) return "the sanitizer gave no verdict";
  return fmt::format("the sanitizer found: {} ({})", first_lines.front(), *findings);
}

}  // namespace gpuharness
