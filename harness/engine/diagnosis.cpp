#include "harness/engine/diagnosis.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include "harness/engine/missing_declaration.hpp"
#include "harness/engine/output_checker.hpp"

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

// What a launch finds in its outputs and its scratch. Scratch may be left as it is.
struct Start {
  std::byte outputs;
  std::optional<std::byte> scratch;
};

}  // namespace

std::optional<std::string> diagnose(const WrongLaunch& wrong, ReadyVariant& variant,
                                    const PreparedProblem& prepared, Workspace& workspace,
                                    Backend& backend) {
  std::map<std::uint64_t, bool> verdicts;  // by the outputs' digest
  const auto passes = [&](const Start& start) {
    workspace.reset(start.outputs, start.scratch);
    try {
      variant.launch(nullptr);
      backend.synchronise();
      const auto [verdict, is_new] = verdicts.try_emplace(workspace.output_digest(), false);
      if (!is_new) return verdict->second;
      Outcome unused;
      OutputChecker checker{prepared, workspace, backend, variant.depth(), variant.arithmetic(),
                            unused};
      return verdict->second = checker.passes(wrong.poison, wrong.was_last_chance);
    } catch (const CaseFailure&) {
      return false;
    }
  };

  const std::byte poison = wrong.poison;
  const Start usual{poison, poison};
  const char* const unsteady =
      "a later launch was right, so the fault comes and goes, as a race does";
  if (passes(usual)) return unsteady;
  auto declaration = find_missing_declaration(wrong.outcome.accuracy.value_or(Accuracy{}), poison,
                                              variant, prepared, workspace, backend);

  constexpr std::byte zero{0};
  std::vector<std::pair<Start, const char*>> causes{
      {{zero, poison}, "it is right only if its outputs start as zero"}};
  if (workspace.memory_use().scratch_bytes > 0) {
    causes.push_back({{poison, zero}, "it is right only if its scratch starts as zero"});
    causes.push_back(
        {{poison, std::nullopt}, "it relies on scratch that an earlier launch left behind"});
  }
  // A race imitates a cause through all the rounds with a chance of at most 4^-8.
  constexpr int rounds = 8;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{20};
  for (const auto& [start, cause] : causes) {
    if (!passes(start)) continue;
    for (int round = 0; round < rounds; ++round) {
      if (std::chrono::steady_clock::now() > deadline) return std::nullopt;
      if (passes(usual) || !passes(start)) return unsteady;
    }
    return cause;
  }

  if (wrong.repeats_the_decoy)
    return "its outputs did not change when new data came into the same buffers";
  if (declaration) return declaration;
  if (looks_like_ten_bits(wrong.outcome, prepared.buffers()))
    return "most errors have the size that half or TF32 arithmetic gives";
  return std::nullopt;
}

}  // namespace gpuharness
