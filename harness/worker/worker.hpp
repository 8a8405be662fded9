// Plugins run in a process of their own, so that a crash, a fault or a hang ends one case alone.
#pragma once

#include <filesystem>
#include <memory>

#include "harness/engine/job.hpp"

namespace gpuharness {

// The exit status of a worker whose host code has touched a guard page.
inline constexpr int exit_guard_page = 86;

// Starts a worker when one is needed, and another after it is lost. A problem's inputs and
// reference get `timeout_s`, and so does each variant. Its calls may throw Interrupted.
std::unique_ptr<Executor> make_worker_executor(const RunnerSettings& settings,
                                               double timeout_s = 300);

// What the worker's command must call when it is given no further argument. It answers the
// supervisor until that hangs up.
void serve_supervisor();

// What the command must call when it is given a file. A tool has then started it, so it has no
// socket. The file holds `settings` and GPU `jobs`, in CBOR. Returns 0 if every job passed.
int run_batch_file(const std::filesystem::path& file);

}  // namespace gpuharness
