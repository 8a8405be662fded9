#include "harness/run/diagnosis.hpp"

#include <algorithm>

#include "harness/run/output_checker.hpp"

namespace gpuharness {
namespace {

// Ten bits of mantissa in place of 23 leave most elements between 2^8 and 2^14 ULPs off.
bool looks_like_ten_bits(const Outcome& outcome, const std::vector<BufferSpec>& buffers) {
  if (!outcome.accuracy || !outcome.wrong_elements) return false;
  const auto wrong = std::ranges::find(buffers, outcome.wrong_elements->buffer, &BufferSpec::name);
  const std::vector<std::uint64_t>& histogram = outcome.accuracy->ulp_histogram;
  std::uint64_t alike = 0;
  for (std::size_t k = 10; k <= 15 && k < histogram.size(); ++k) alike += histogram[k];
  return wrong->layout.type == GH_F32 && alike >= 16 && 2 * alike > outcome.accuracy->checked;
}

}  // namespace

std::optional<std::string> diagnose(const WrongLaunch& wrong, ReadyVariant& variant,
                                    const PreparedProblem& prepared, Workspace& workspace,
                                    Backend& backend) {
  if (looks_like_ten_bits(wrong.outcome, prepared.buffers())) {
    return "most errors have the size that half or TF32 arithmetic gives";
  }

  const auto passes = [&](std::byte in_outputs, std::optional<std::byte> in_scratch) {
    Outcome unused;
    workspace.reset(in_outputs, in_scratch);
    try {
      variant.launch(nullptr);
      backend.synchronise();
      OutputChecker{prepared, workspace, backend, variant.depth(), unused}.check(wrong.poison);
    } catch (const CaseFailure&) {
      return false;
    }
    return true;
  };
  const std::byte poison = wrong.poison;
  constexpr std::byte zero{0};
  if (passes(poison, poison)) return "the next launch was right, so the fault comes and goes";
  if (passes(zero, poison)) return "it is right only if its outputs start as zero";
  if (workspace.memory_use().scratch_bytes > 0) {
    if (passes(poison, zero)) return "it is right only if its scratch starts as zero";
    if (passes(poison, std::nullopt))
      return "it relies on scratch that an earlier launch left behind";
  }
  if (!wrong.repeats_the_rehearsal) return std::nullopt;
  return "its outputs did not change when new data came into the same buffers";
}

}  // namespace gpuharness
