// A plugin whose registration goes wrong in the way that LOADING_FAULT names.
#include <csignal>
#include <cstdlib>
#include <string_view>

#include "gpuharness/plugin.hpp"

namespace {

struct Nothing {
  explicit Nothing(gh::Problem& /*problem*/) {}
};

}  // namespace

GPUHARNESS_PLUGIN(plugin, "bad") {
  const char* const chosen = std::getenv("LOADING_FAULT");
  const std::string_view fault = chosen == nullptr ? "" : chosen;
  if (fault == "crash") std::raise(SIGSEGV);
  if (fault == "exit") std::exit(0);
  if (fault == "throw") throw std::runtime_error{"no licence file"};
  for (int copy = 0; copy < 2; ++copy) {
    plugin.operation<Nothing>("twin", [](const Nothing&, gh::Reference&) {});
  }
}
