#include "harness/profile/tool.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "harness/common/errors.hpp"
#include "harness/common/installation.hpp"
#include "harness/profile/counters.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

struct ToolFacts {
  const char* program;
  const char* product;
  const char* report;
};

// In the order of Profiler.
constexpr std::array<ToolFacts, 3> tool_facts{
    {{"ncu", "Nsight Compute", "report.ncu-rep"},
     {"nsys", "Nsight Systems", "report.nsys-rep"},
     {"compute-sanitizer", "the CUDA toolkit", "sanitizer.txt"}}};

const ToolFacts& facts_of(Profiler kind) { return tool_facts.at(static_cast<std::size_t>(kind)); }

std::string find_program(const ToolFacts& facts) {
  const char* path = std::getenv("PATH");
  std::istringstream folders{path == nullptr ? "" : path};
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path file = fs::path{folder} / facts.program;
    if (access(file.c_str(), X_OK) == 0 && !fs::is_directory(file)) return file;
  }
  throw BadInput{fmt::format(
      "{} is not on the PATH. Install {}, or add its folder, which is often /usr/local/cuda/bin.",
      facts.program, facts.product)};
}

}  // namespace

Tool::Tool(ToolOptions options)
    : options_{std::move(options)}, program_{find_program(facts_of(options_.kind))} {}

fs::path Tool::report_in(const fs::path& folder) const {
  return folder / facts_of(options_.kind).report;
}

// Each tool expands macros that start with % in a file's name.
std::string Tool::report_argument(const fs::path& folder) const {
  return boost::replace_all_copy(report_in(folder).string(), "%", "%%");
}

Words Tool::command(const Words& run, BackendKind backend, const fs::path& folder) const {
  Words words{program_};
  const auto add = [&](const Words& more) { words.insert(words.end(), more.begin(), more.end()); };
  const auto is_given = [&](const std::string& text) {
    return std::ranges::any_of(options_.arguments, [&](const std::string& word) {
      return word.find(text) != std::string::npos;
    });
  };
  // An option that the user passes replaces ours.
  const auto prefer = [&](const std::string& flag, const std::string& value) {
    if (!is_given(flag)) add({flag, value});
  };
  const std::string report = report_argument(folder);

  Words own{"--capture"};
  if (options_.kind == Profiler::ncu) {
    Words metrics = options_.metrics;
    metrics.insert(metrics.begin(), standard_counters.begin(), standard_counters.end());
    add({"--profile-from-start", "off", "--nvtx", "--force-overwrite", "--export", report,
         "--metrics", fmt::format("{}", fmt::join(metrics, ","))});
    prefer("--clock-control", "none");
    prefer("--set", "basic");
  } else if (options_.kind == Profiler::nsys) {
    add({"profile", "--force-overwrite", "true", "--output", report});
    prefer("--trace", "cuda,nvtx");
    prefer("--cuda-graph-trace", "node");
    if (backend == BackendKind::cuda)
      add({"--capture-range", "cudaProfilerApi", "--capture-range-end", "stop"});
  } else {
    add({"--log-file", report});
    const bool is_memcheck = !is_given("--tool") || is_given("memcheck");
    own = is_memcheck ? Words{"--bare-buffers"} : Words{};
  }
  add(options_.arguments);
  add({installed_program()});
  add(run);
  add(own);
  add({"--check-only", "--in-process", "--out", folder});
  return words;
}

Words Tool::export_command(const fs::path& folder) const {
  // ncu formats numbers by the locale, so the locale is fixed.
  return {
      "/usr/bin/env", "LC_ALL=C", program_,        "--import", report_in(folder),     "--page",
      "raw",          "--csv",    "--print-units", "base",     "--print-kernel-base", "function"};
}

}  // namespace gpuharness
