// What the Python package calls, through ctypes. The two are built and installed together, so this
// interface is private and may change. No exception crosses it.
#pragma once

#include "gpuharness/abi.h"

extern "C" {

// `loader` will open every plugin whose name ends in .py.
void gpuharness_set_script_loader(gh_status (*loader)(const char* file, const gh_plugin** plugin,
                                                      gh_error* error));

// Serves as the worker, or runs `batch_file` if that is not null. Returns the exit status.
int gpuharness_serve(const char* batch_file);

// These two take and return JSON. The reply is {"error": TEXT} if the request was bad, and lasts
// until the thread's next call.

// Runs {"config": FILE, "gpu": N} in this process. Replies with "results", which is the text of
// results.json, the console's "table", and the diagnoses of the "failures".
const char* gpuharness_run(const char* request);

// Writes every report of {"results": FILE} into {"folder": PATH}. Replies with the "folder".
const char* gpuharness_save(const char* request);

// Fills an input as gh::Inputs::fill does. `distribution` is a name from the config's
// `distributions`, or null for the default.
gh_status gpuharness_fill(const gh_generate* generate, uint32_t buffer, gh_type type, size_t count,
                          const char* distribution, double a, double b, gh_error* error);

// Non-zero if the generator is asked for the data of a decoy launch.
int gpuharness_is_decoy(const gh_generate* generate);
}
