// Plugins run in a worker process, so that a crash, a CUDA fault or a hang fails only one case.
#pragma once

#include <filesystem>
#include <memory>

#include "harness/engine/job.hpp"

namespace gpuharness {

// The exit status of a worker whose host code has touched a guard page.
inline constexpr int exit_guard_page = 86;

// The executor starts a worker on demand, and a new one after that dies. `timeout_s` limits a
// problem's inputs and reference together, and then each variant. Its calls may throw Interrupted.
std::unique_ptr<Executor> make_worker_executor(const RunnerSettings& settings,
                                               double timeout_s = 300);

// The worker's command must call this when it gets no extra argument. It answers requests until the
// supervisor closes the socket.
void serve_supervisor();

// The worker's command must call this when it gets a file as an argument, as it does under
// compute-sanitizer, where it has no socket. The file holds `settings` and GPU `jobs`, in CBOR.
// Returns 0 if every job passed.
int run_batch_file(const std::filesystem::path& file);

}  // namespace gpuharness
