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

void flood_from_host(const Triple& /*op*/, gh::Launch& /*on*/) {
  for (int line = 0; line < 100'000'000; ++line) std::printf("at element %d\n", line);
}

void skim_on_host(const Total& op, gh::Launch& on) { *on[op.sum] = *on[op.words]; }

// The first launch ends in good order.
gh::Launcher leaving_a_thread(const Triple& op, gh::Setup& setup) {
  return with_arrays(op, setup, [](const Arrays& arrays, gh::Launch& /*on*/) {
    std::thread work{[arrays] {
      std::this_thread::sleep_for(std::chrono::milliseconds{arrays.launch == 0 ? 0 : 100});
      for (std::int64_t i = 0; i < arrays.n; ++i) compute(Fault::none, arrays, i);
    }};
    if (arrays.launch == 0) {
      work.join();
    } else {
      work.detach();
    }
  });
}

}  // namespace faults
