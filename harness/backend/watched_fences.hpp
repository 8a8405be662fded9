// Guard pages for a process that must survive a stray access. They are mapped but never touched, so
// the system backs one with memory only if a variant reads or writes it.
#pragma once

#include <memory>
#include <vector>

#include "harness/backend/backend.hpp"

namespace gpuharness {

class WatchedFences {
 public:
  static constexpr std::size_t fence_bytes = std::size_t{1} << 20;

  // `all` has a fence at each end, and `bytes` between them. It is watched as long as it lives.
  // Throws Unsupported if the system cannot tell which pages have been touched.
  void watch(const Allocation& all, std::size_t bytes);

  // Throws CaseFailure if a fence has been touched since the last call.
  void check();

 private:
  struct Watched {
    std::weak_ptr<std::byte> all;
    std::size_t bytes;
  };

  std::vector<Watched> watched_;
};

}  // namespace gpuharness
