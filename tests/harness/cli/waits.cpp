// A variant that waits as long as its knob says, for the tuner.
#include <chrono>

#include "gpuharness/plugin.hpp"

namespace {

struct Wait {
  explicit Wait(gh::Problem& p)
      : saving{p.size("saving", 0)}, done{p.output<std::int32_t>("done", 1)} {}
  std::size_t saving;  // microseconds of 500, for every setting but the default
  gh::Output<std::int32_t> done;
};

gh::Launcher waiting(const Wait& op, gh::Setup& setup) {
  const std::chrono::microseconds length{500 - (setup.knob("block") == 1 ? 0 : op.saving)};
  return [=](gh::Launch& on) {
    const auto end = std::chrono::steady_clock::now() + length;
    while (std::chrono::steady_clock::now() < end) on[op.done][0] = 1;
    on[op.done][0] = 1;
  };
}

}  // namespace

GPUHARNESS_PLUGIN(plugin, "waits") {
  const auto reference = [](const Wait& op, gh::Reference& ref) {
    ref.expect_bits(op.done, 0, std::int32_t{1});
  };
  plugin.operation<Wait>("wait", reference)
      .host("loop", waiting, {.knobs = {{"block", 1, {0, 3}, "which setting"}}});
}
