#include "harness/engine/trusted_variant.hpp"

#include <fmt/format.h>

#include "harness/engine/ready_variant.hpp"

namespace gpuharness {

void expect_outputs_of(const LoadedVariant& trusted, Backend& backend, PreparedProblem& prepared) {
  Named<std::int64_t> knobs;
  for (const Knob& knob : trusted.knobs) knobs.emplace_back(knob.name, knob.fallback);
  const auto blame = [&](const std::exception& cause) {
    return fmt::format("in the trusted variant {}, {}", trusted.name, cause.what());
  };
  try {
    Workspace workspace{backend, prepared.buffers()};
    ReadyVariant ready{trusted, knobs, prepared, workspace, backend};
    workspace.load_others(prepared.inputs());
    // A checked launch starts from the other poison, so an element that neither writes differs.
    workspace.reset(nan_poison);
    backend.synchronise();
    ready.launch(nullptr);
    backend.synchronise();
    workspace.check_intact();
    for (std::size_t i = 0; i < prepared.buffers().size(); ++i) {
      if (prepared.needs_expected_values(i)) prepared.give_output(i, workspace.host_copy(i));
    }
  } catch (const CaseFailure& failure) {
    throw CaseFailure{blame(failure), failure.details()};
  } catch (const Unsupported& cause) {
    throw Unsupported{blame(cause)};
  } catch (const DeviceFault& cause) {
    throw DeviceFault{blame(cause)};
  }
}

}  // namespace gpuharness
