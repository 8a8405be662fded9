// Cases in a process of their own, so that a crash, a fault or a hang ends one case alone.
#pragma once

#include <filesystem>
#include <memory>

#include "harness/run/job.hpp"

namespace gpuharness {

// The argument that makes this program a worker.
inline constexpr const char* worker_argument = "--worker";

// How a worker ends when its host code touches a guard page, and what a reason then says.
inline constexpr int exit_guard_page = 86;
inline constexpr const char* guard_page_words = "an access to a guard page";

// Starts a worker when one is needed, and another after it is lost. A problem's inputs and
// reference get `timeout_s`, and so does each variant. Its calls may throw Interrupted.
std::unique_ptr<Executor> make_worker_executor(const BenchSettings& settings, double timeout_s);

// The worker's side: answers the supervisor until it hangs up.
void serve_supervisor();

// For a worker that a tool has started, and that so has no socket. The file holds its `settings`
// and its GPU `jobs`, in CBOR. Returns the exit status, which is 0 if every job passed.
int run_batch_file(const std::filesystem::path& file);

}  // namespace gpuharness
