// The backends that a process has opened.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "harness/backend/backend.hpp"

namespace gpuharness {

struct Devices {
  struct Opened {
    std::unique_ptr<Backend> backend;
    std::optional<Limits> limits;  // once they have been measured
  };

  std::map<std::pair<BackendKind, int>, Opened> opened;  // the number is that of the GPU
  bool gpu_has_faulted = false;
};

// Those that all embedded runs share. They are never closed, because the program's frameworks keep
// memory that belongs to their streams.
inline Devices& devices_of_the_process() {
  static auto* const never_destroyed = new Devices;
  return *never_destroyed;
}

}  // namespace gpuharness
