#include "harness/common/interrupt.hpp"

namespace gpuharness {
namespace {

volatile std::sig_atomic_t received = 0;

void note_signal(int number) { received = number; }

}  // namespace

void watch_for_interrupts(bool second_is_fatal) {
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART | (second_is_fatal ? static_cast<int>(SA_RESETHAND) : 0);
  for (const int number : interrupt_signals) {
    struct sigaction before{};
    sigaction(number, nullptr, &before);
    const bool is_under_nohup = number == SIGHUP && before.sa_handler == SIG_IGN;
    if (!is_under_nohup) sigaction(number, &action, nullptr);
  }
}

int interrupting_signal() { return received; }

}  // namespace gpuharness
