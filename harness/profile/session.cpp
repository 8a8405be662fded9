#include "harness/profile/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <span>

#include "harness/common/files.hpp"
#include "harness/common/text.hpp"
#include "harness/report/read_results.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t most_lines_shown = 6;

// Those that say something, without the sanitizer's prefix.
Words lines_of(const std::filesystem::path& file) {
  Words lines;
  std::ifstream in{file};
  for (std::string line; std::getline(in, line);) {
    const std::string_view text =
        trim(line.starts_with("=========") ? std::string_view{line}.substr(9) : line);
    if (!text.empty() && text != "COMPUTE-SANITIZER") lines.emplace_back(text);
  }
  return lines;
}

void fail_with_log(Outcome& outcome, Status status, const std::string& reason,
                   const std::filesystem::path& log) {
  outcome.status = status;
  outcome.reason = fmt::format("{}; see {}", reason, log.string());
  const Words lines = lines_of(log);
  const auto last = std::span{lines}.last(std::min(lines.size(), most_lines_shown));
  outcome.details.assign(last.begin(), last.end());
}

// Its last word is "ERROR SUMMARY: 2 errors", or "RACECHECK SUMMARY: 1 hazard displayed ...".
void add_findings(Outcome& outcome, const std::filesystem::path& report) {
  Words lines = lines_of(report);
  const auto summary = std::ranges::find_if(
      lines, [](const std::string& line) { return line.find(" SUMMARY: ") != std::string::npos; });
  if (summary != lines.end() && summary->find(" SUMMARY: 0 ") != std::string::npos) return;
  if (summary == lines.end() && outcome.is_failure()) return;
  outcome.status = Status::failed;
  outcome.reason = summary == lines.end()
                       ? "the sanitizer gave no verdict"
                       : fmt::format("the sanitizer found: {} ({})", lines.front(), *summary);
  lines.resize(std::min(lines.size(), most_lines_shown));
  outcome.details = lines;
}

}  // namespace

std::optional<Environment> run_session(const Session& session, Outcome& outcome) {
  const auto log = session.folder / "log.txt";
  const auto report = session.tool.report_in(session.folder);
  const auto results_path = session.folder / "results.json";
  prepare_folder(session.folder);
  for (const auto& earlier : {report, results_path}) remove(earlier);

  const std::optional<int> status = run_logged(session.command, log, session.timeout_s);
  std::optional<Environment> environment;
  if (!status) {
    fail_with_log(outcome, Status::timeout,
                  fmt::format("timed out after {} s; --timeout allows more", session.timeout_s),
                  log);
  } else if (!exists(results_path)) {
    fail_with_log(
        outcome, Status::crashed,
        fmt::format("the tool ended with status {}, and the case gave no result", *status), log);
  } else {
    const Results results = read_results(results_path);
    outcome = static_cast<const Outcome&>(results.cases.at(0));
    environment = results.environment;
    if (outcome.status == Status::passed && (!exists(report) || *status != 0)) {
      fail_with_log(outcome, Status::failed,
                    fmt::format("the case passed, but the tool {}",
                                exists(report) ? fmt::format("ended with status {}", *status)
                                               : "wrote no report"),
                    log);
    }
  }
  if (session.tool.options().kind == Profiler::sanitizer) add_findings(outcome, report);
  return environment;
}

}  // namespace gpuharness
