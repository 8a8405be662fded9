// The time of a launch and of its stages, read from a trace.
#pragma once

#include <span>
#include <stdexcept>

#include "harness/backend/tracer.hpp"
#include "harness/common/value.hpp"
#include "harness/measure/stage_marks.hpp"

namespace gpuharness {

// A time from the trace could be too short. The message says why.
struct Untraceable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// From the first start to the last end of the work that was queued between the marks. Work that was
// queued before or after, such as the harness's own, does not count. Throws Untraceable.
double traced_seconds(const Trace& trace, MarkPair launch);
// The same, but it accepts calls that leave no record.
double recorded_seconds(const Trace& trace, MarkPair launch);

// Each stage is measured in the same way, and one that occurs several times has the sum. Where
// stages overlap without being nested, the overlap counts for the one that started first. So the
// outermost stages add up to no more than the launch.
Named<double> traced_stages(const Trace& trace, std::span<const MarkedStage> stages);

}  // namespace gpuharness
