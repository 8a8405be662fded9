#include "harness/profile/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "harness/common/files.hpp"
#include "harness/profile/sanitizer_report.hpp"
#include "harness/results/read_results.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t max_lines_shown = 6;

void fail_with_log(Outcome& outcome, Status status, const std::string& reason,
                   const std::filesystem::path& log) {
  outcome.status = status;
  outcome.reason = fmt::format("{}; see {}", reason, log.string());
  const Words lines = log_lines(log);
  const auto last = std::span{lines}.last(std::min(lines.size(), max_lines_shown));
  outcome.details.assign(last.begin(), last.end());
}

void add_findings(Outcome& outcome, const std::filesystem::path& file) {
  const SanitizerReport report{file};
  if (!report.findings && (report.has_verdict || outcome.is_failure())) return;
  outcome.status = Status::failed;
  outcome.reason = report.reason();
  outcome.details = report.first_lines;
}

}  // namespace

std::optional<Environment> run_session(const Session& session, Outcome& outcome) {
  const auto log = session.folder / "log.txt";
  const auto report = session.tool.report_in(session.folder);
  const auto results_path = session.folder / "results.json";
  prepare_folder(session.folder);
  for (const auto& earlier : {report, results_path}) remove(earlier);

  const std::optional<Ending> ending = run_logged(session.command, log, session.timeout_s);
  std::optional<Environment> environment;
  if (!ending) {
    fail_with_log(outcome, Status::timeout,
                  fmt::format("timed out after {} s; --timeout allows more", session.timeout_s),
                  log);
  } else if (!exists(results_path)) {
    fail_with_log(outcome, Status::crashed,
                  fmt::format("the tool ended with status {}, and the case gave no result",
                              ending->shell_status()),
                  log);
  } else {
    const Results results = read_results(results_path);
    outcome = static_cast<const Outcome&>(results.cases.at(0));
    environment = results.environment;
    if (outcome.status == Status::passed && (!exists(report) || ending->shell_status() != 0)) {
      fail_with_log(
          outcome, Status::failed,
          fmt::format("the case passed, but the tool {}",
                      exists(report) ? fmt::format("ended with status {}", ending->shell_status())
                                     : "wrote no report"),
          log);
    }
  }
  if (session.tool.options().kind == Profiler::sanitizer) add_findings(outcome, report);
  return environment;
}

}  // namespace gpuharness
