#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <thread>

#include "tests/faults/faults.hpp"

namespace faults {

gh::Launcher on_host(Fault fault, const Triple& op, const gh::Setup& setup) {
  return with_arrays(op, setup, [=](const Arrays& arrays, gh::Launch& on) {
    const auto stage = on.stage("triple");
    for (std::int64_t i = 0; i < arrays.n; ++i) compute(fault, arrays, i);
  });
}

void hang_on_host(const Triple& /*op*/, gh::Launch& /*on*/) {
  std::printf("process %d hangs\n", getpid());
  std::fflush(stdout);
  std::this_thread::sleep_for(std::chrono::seconds{20});
}

}  // namespace faults
