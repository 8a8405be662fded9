// What the timer needs of a variant.
#pragma once

#include <functional>

#include "harness/measure/stage_marks.hpp"

namespace gpuharness {

struct TimedVariant {
  std::function<void()> reset;  // poisons the outputs and restores what a launch overwrites
  std::function<void()> evict_cache;
  std::function<void(StageListener*)> launch;  // the listener may be null
  std::function<void()> check;                 // checks the last launch's outputs
  std::function<void()> check_if_changed;      // checks them if that is cheap
  bool synchronises = false;
  bool has_own_stream = false;  // so it cannot be held, and events do not bracket its work closely
  bool in_place = false;
  bool has_stages = false;
};

}  // namespace gpuharness
