// --guard-pages: a case whose buffers lie against unmapped pages, on each side in turn.
#pragma once

#include "harness/run/job.hpp"

namespace gpuharness {

// `may_misalign` adds a check with the ends exactly at the page. A variant may crash of that, for
// no fault of its own, so the executor must survive a crash.
JobResult run_between_guard_pages(Job job, Executor& executor, bool may_misalign);

}  // namespace gpuharness
