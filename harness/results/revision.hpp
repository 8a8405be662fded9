// The state of the user's own repository.
#pragma once

#include <string>

namespace gpuharness {

struct Revision {
  std::string commit;
  bool dirty = false;   // a tracked file differs from the commit
  std::string subject;  // the first line of the commit's message
};

}  // namespace gpuharness
