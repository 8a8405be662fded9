// Infers element types. It tries each value of each choice that the config leaves unset, and keeps
// those that bring the buffers' element types closer to the arrays'.
#include <fmt/format.h>

#include <algorithm>

#include "harness/common/array_file.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/exact_conversion.hpp"
#include "harness/loader/inference.hpp"

namespace gpuharness {
namespace {

// Ranks the `offered` buffer type for an array of the `stored` type; lower is better. The order is:
// the array's own type; the present type, if it holds every stored value; the narrowest type that
// does; the widest type. Integers stay integers and reals stay reals where possible.
int type_distance(gh_type stored, gh_type offered, gh_type present) {
  if (stored == offered) return 0;
  // A uint16 array can be read as bfloat16 bits, but that is not a reason to choose bfloat16.
  if (needs_no_conversion(stored, offered)) return offered == present ? 0 : 1'000'000;
  if (stored == GH_BOOL && offered == GH_U8) return 1;
  const bool holds_all = holds_every_value(offered, stored);
  if (holds_all && offered == present) return 2;
  const bool same_kind =
      is_integer(stored) == is_integer(offered) && is_complex(stored) == is_complex(offered);
  const int bytes = static_cast<int>(element_types.at(offered).bytes);
  return (holds_all ? 100 + bytes : 10'000 - bytes) + (same_kind ? 0 : 50);
}

int total_type_distance(const TrialProblem& trial, const TrialProblem& present) {
  int sum = 0;
  for (const auto& [input, array] : trial.arrays()) {
    sum += type_distance(array.layout.type, trial.layout_of(input).type,
                         present.layout_of(input).type);
  }
  return sum;
}

struct TypeCandidate {
  std::string setting;  // as a config writes it
  TrialProblem trial;
  std::string input;  // the first whose type it changes
  bool is_type_name;
};

// Returns the changes of a single choice that reduce the distance most, if any reduces it.
std::vector<TypeCandidate> best_type_changes(const TrialProblem& present) {
  std::vector<TypeCandidate> best;
  int least = total_type_distance(present, present);
  if (least == 0) return best;
  for (const auto& [parameter, choices] : present.declared().choices) {
    if (present.request().params.contains(parameter)) continue;
    for (const std::string& choice : choices) {
      const TrialProblem trial = present.with(parameter, choice);
      if (!trial.opens()) continue;
      const int distance = total_type_distance(trial, present);
      if (distance > least || (distance == least && best.empty())) continue;
      if (distance < least) best.clear();
      least = distance;
      const std::string& input =
          std::ranges::find_if(present.arrays(), [&](const auto& item) {
            return trial.layout_of(item.first).type != present.layout_of(item.first).type;
          })->first;
      best.push_back({fmt::format("{}: {}", parameter, choice), trial, input,
                      names_type(choice, trial.layout_of(input).type)});
    }
  }
  return best;
}

}  // namespace

bool names_type(const std::string& choice, gh_type type) {
  return choice == element_types.at(type).name || choice == numpy_name(type);
}

TrialProblem infer_types(TrialProblem trial) {
  for (auto best = best_type_changes(trial); !best.empty(); best = best_type_changes(trial)) {
    // Handle one input at a time. Changes to another input's type wait for the next round.
    const std::string input = best.front().input;
    std::erase_if(best, [&](const TypeCandidate& candidate) { return candidate.input != input; });
    // If "f32" and "tf32" give the same buffers, a float32 array selects "f32", its type's name.
    if (std::ranges::any_of(best, &TypeCandidate::is_type_name))
      std::erase_if(best, [](const TypeCandidate& candidate) { return !candidate.is_type_name; });
    if (best.size() > 1) {
      const StoredArray& array = trial.arrays().at(input);
      throw BadInput{
          fmt::format(R"({}: holds {}, which suits both "{}" and "{}". Write one under "params".)",
                      array.name, numpy_name(array.layout.type), best[0].setting, best[1].setting),
          input};
    }
    trial = best.front().trial;
  }
  return trial;
}

}  // namespace gpuharness
