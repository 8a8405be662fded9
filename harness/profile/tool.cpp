#include "harness/profile/tool.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <chrono>
#include <cstring>
#include <sstream>
#include <thread>

#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/profile/counters.hpp"
#include "harness/run/interrupt.hpp"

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
    return std::ranges::any_of(options_.arguments, [&](const std::string& it) {
      return it.find(text) != std::string::npos;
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
  add({executable_path()});
  add(run);
  add(own);
  add({"--check-only", "--in-process", "--out", folder});
  return words;
}

Words Tool::export_command(const fs::path& folder) const {
  // The locale decides how it writes numbers.
  return {
      "/usr/bin/env", "LC_ALL=C", program_,        "--import", report_in(folder),     "--page",
      "raw",          "--csv",    "--print-units", "base",     "--print-kernel-base", "function"};
}

std::optional<int> run_logged(const Words& command, const fs::path& log, double timeout_s) {
  std::vector<char*> argv;
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   0666);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t own_group;
  posix_spawnattr_init(&own_group);
  posix_spawnattr_setflags(&own_group, POSIX_SPAWN_SETPGROUP);
  pid_t process = 0;
  const int error = posix_spawn(&process, argv[0], &files, &own_group, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&own_group);
  if (error != 0)
    throw BadInput{fmt::format("{}: cannot be started: {}.", argv[0], std::strerror(error))};

  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>{timeout_s};
  int status = 0;
  bool is_late = false;
  while (waitpid(process, &status, WNOHANG) == 0) {
    is_late = std::chrono::steady_clock::now() > deadline;
    if (is_late || interrupting_signal() != 0) kill(-process, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
  }
  if (interrupting_signal() != 0) throw Interrupted{};
  if (is_late) return std::nullopt;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace gpuharness
