#include "harness/engine/missing_declaration.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <vector>

#include "harness/common/arithmetic.hpp"
#include "harness/engine/output_checker.hpp"

namespace gpuharness {
namespace {

using gh::Format;

// The format in which a tensor core would take the narrowest input.
Format operand_format(const std::vector<BufferSpec>& buffers) {
  const auto has_input = [&](gh_type type) {
    return std::ranges::any_of(buffers, [&](const BufferSpec& buffer) {
      return !buffer.is_output && buffer.layout.type == type;
    });
  };
  if (has_input(GH_E5M2)) return Format::e5m2;
  if (has_input(GH_E4M3)) return Format::e4m3;
  if (has_input(GH_F16)) return Format::f16;
  return has_input(GH_BF16) ? Format::bf16 : Format::tf32;
}

// Each adds to what is declared. Those that loosen the tolerance the least come first.
std::vector<gh::Arithmetic> looser_declarations(const gh::Arithmetic& declared, Format operands) {
  const std::array<gh::Arithmetic, 6> additions{{{.flush_to_zero = true},
                                                 {.fast_math = true},
                                                 {.tensor_cores = operands},
                                                 {.tensor_cores = operands, .fast_math = true},
                                                 {.accumulator = Format::f16},
                                                 {.accumulator = Format::bf16}}};
  std::vector<gh::Arithmetic> looser;
  for (const gh::Arithmetic& added : additions) {
    const gh::Arithmetic both{std::max(declared.accumulator, added.accumulator),
                              std::max(declared.tensor_cores, added.tensor_cores),
                              declared.fast_math || added.fast_math,
                              declared.flush_to_zero || added.flush_to_zero};
    if (both != declared && std::ranges::count(looser, both) == 0) looser.push_back(both);
  }
  return looser;
}

std::string as_code(const gh::Arithmetic& arithmetic) {
  std::vector<std::string> members;
  if (arithmetic.accumulator != Format::none)
    members.push_back(
        fmt::format(".accumulator = gh::Format::{}", word_of(arithmetic.accumulator)));
  if (arithmetic.tensor_cores != Format::none)
    members.push_back(
        fmt::format(".tensor_cores = gh::Format::{}", word_of(arithmetic.tensor_cores)));
  if (arithmetic.fast_math) members.emplace_back(".fast_math = true");
  if (arithmetic.flush_to_zero) members.emplace_back(".flush_to_zero = true");
  return fmt::format(".arithmetic = {{{}}}", fmt::join(members, ", "));
}

std::string as_python(const gh::Arithmetic& arithmetic) {
  constexpr std::array formats{"",        "float64",  "float32",       "tf32",
                               "float16", "bfloat16", "float8_e4m3fn", "float8_e5m2"};
  std::vector<std::string> members;
  const auto add = [&](const char* name, Format format) {
    if (format == Format::none) return;
    members.push_back(
        fmt::format(R"({}="{}")", name, formats.at(static_cast<std::size_t>(format))));
  };
  add("accumulator", arithmetic.accumulator);
  add("tensor_cores", arithmetic.tensor_cores);
  if (arithmetic.fast_math) members.emplace_back("fast_math=True");
  if (arithmetic.flush_to_zero) members.emplace_back("flush_to_zero=True");
  return fmt::format("arithmetic=gh.Arithmetic({})", fmt::join(members, ", "));
}

}  // namespace

std::optional<std::string> find_missing_declaration(const Accuracy& accuracy, std::byte poison,
                                                    const ReadyVariant& variant,
                                                    const PreparedProblem& prepared,
                                                    const Workspace& workspace, Backend& backend) {
  // No arithmetic explains a NaN, an unwritten element or a wrong exact sum.
  const bool is_gross = accuracy.bound_used == std::numeric_limits<double>::max();
  if (is_gross || !prepared.follows_arithmetic()) return std::nullopt;

  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{20};
  for (const gh::Arithmetic& looser :
       looser_declarations(variant.arithmetic(), operand_format(prepared.buffers()))) {
    if (std::chrono::steady_clock::now() > deadline) break;
    Outcome outcome;
    try {
      OutputChecker checker{prepared, workspace, backend, variant.depth(), looser, outcome};
      if (!checker.passes(poison)) continue;
      // A tolerance that even zeros would meet explains nothing.
      if (std::ranges::count(checker.zero_check(), ZeroCheck::zeros_pass,
                             &Named<ZeroCheck>::value_type::second) > 0)
        continue;
    } catch (const CaseFailure&) {
      continue;
    } catch (const Unsupported&) {
      continue;
    }
    // It explains nothing if it passes by leaving elements unchecked.
    if (outcome.accuracy && outcome.accuracy->checked >= accuracy.checked)
      return fmt::format("errors of this size are allowed with {}, if that is how it computes",
                         variant.is_python() ? as_python(looser) : as_code(looser));
  }
  return std::nullopt;
}

}  // namespace gpuharness
