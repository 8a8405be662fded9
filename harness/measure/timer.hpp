// Times a variant: cold samples for the headline, then its stages, then warm batches.
#pragma once

#include <functional>

#include "harness/backend/backend.hpp"
#include "harness/measure/stopping_rule.hpp"
#include "harness/report/records.hpp"

namespace gpuharness {

// Told of a launch's stages, which may nest.
class StageListener {
 public:
  virtual ~StageListener() = default;
  virtual void begin_stage(const char* name) = 0;
  virtual void end_stage() = 0;
};

struct Subject {
  std::function<void()> reset;  // poisons the outputs and restores what a launch overwrites
  std::function<void()> evict_cache;
  std::function<void(StageListener*)> launch;  // the listener may be null
  std::function<void()> check;                 // judges the last launch
  bool synchronises = false;
  bool in_place = false;
  bool has_stages = false;
};

// Checks the last launch of each of the three passes. Throws CaseFailure if the variant waits for
// the GPU without having declared so.
Timing time_subject(const Subject& subject, Timeline& timeline, const TimingRule& rule);

}  // namespace gpuharness
