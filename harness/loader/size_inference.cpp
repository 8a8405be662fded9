// Infers sizes. Each axis of an array is an equation in the integers that the config leaves unset.
// Changing one integer at a time shows which axes depend on it. An axis that depends on only one
// integer determines it, which may in turn leave another axis with only one unknown. An axis that
// is left with several unknowns is ambiguous.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "harness/common/errors.hpp"
#include "harness/loader/inference.hpp"

namespace gpuharness {
namespace {

// An axis of an input buffer, with the extent that its array has there.
struct ArrayAxis {
  std::string input;
  std::size_t rank;  // of the buffer
  std::size_t index;
  std::int64_t wanted;

  // Nothing if the trial has no such axis.
  [[nodiscard]] std::optional<std::int64_t> extent_in(const TrialProblem& trial) const {
    if (!trial.opens() || trial.layout_of(input).shape.size() != rank) return std::nullopt;
    return static_cast<std::int64_t>(trial.layout_of(input).shape[index]);
  }
  [[nodiscard]] bool fits(const TrialProblem& trial) const { return extent_in(trial) == wanted; }
};

std::vector<ArrayAxis> array_axes(const TrialProblem& trial) {
  std::vector<ArrayAxis> axes;
  for (const auto& [input, array] : trial.arrays()) {
    const std::size_t rank = trial.layout_of(input).shape.size();
    const auto shape = rank == 1 ? std::vector{element_count(array.layout)} : array.layout.shape;
    if (shape.size() != rank) continue;
    for (std::size_t i = 0; i < rank; ++i)
      axes.push_back({input, rank, i, static_cast<std::int64_t>(shape[i])});
  }
  return axes;
}

// An integer parameter, or one number of a parameter such as 64x64x32.
struct UnknownSize {
  std::string parameter;
  std::size_t part;
  std::set<std::size_t> axes;  // those that depend on it

  [[nodiscard]] std::optional<std::int64_t> value_in(const TrialProblem& trial) const {
    const auto found = trial.declared().integers.find(parameter);
    if (found == trial.declared().integers.end() || part >= found->second.size())
      return std::nullopt;
    return found->second[part];
  }

  [[nodiscard]] TrialProblem set(const TrialProblem& trial, std::int64_t value) const {
    std::vector<std::int64_t> parts = trial.declared().integers.at(parameter);
    parts.at(part) = value;
    return trial.with(parameter, fmt::format("{}", fmt::join(parts, "x")));
  }

  // Returns a trial with a different value that the operation accepts. Doubling is tried first: it
  // preserves multiples and powers of two, and changes even a padded extent.
  [[nodiscard]] std::optional<TrialProblem> changed(const TrialProblem& trial) const {
    const auto value = value_in(trial);
    if (!value || *value > std::int64_t{1} << 52 || *value < -1) return std::nullopt;
    for (const std::int64_t other :
         {std::max<std::int64_t>(2 * *value, 1), *value / 2, *value + 1, *value - 1}) {
      if (other == *value) continue;
      if (TrialProblem probe = set(trial, other); probe.opens()) return probe;
    }
    return std::nullopt;
  }
};

std::vector<UnknownSize> unknown_sizes(const TrialProblem& trial,
                                       const std::vector<ArrayAxis>& axes) {
  std::vector<UnknownSize> sizes;
  for (const auto& [parameter, parts] : trial.declared().integers) {
    if (trial.request().params.contains(parameter)) continue;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      UnknownSize size{parameter, part, {}};
      const auto probe = size.changed(trial);
      if (!probe) continue;
      for (std::size_t i = 0; i < axes.size(); ++i) {
        if (axes[i].extent_in(*probe) != axes[i].extent_in(trial)) size.axes.insert(i);
      }
      if (!size.axes.empty()) sizes.push_back(std::move(size));
    }
  }
  return sizes;
}

// The values of n that give the wanted extent if that is n, a n + b, n^2, n^3 or 2^n.
std::vector<double> size_guesses(const TrialProblem& trial, const UnknownSize& size,
                                 const ArrayAxis& axis) {
  const auto real = [](std::optional<std::int64_t> number) {
    return static_cast<double>(number.value_or(0));
  };
  const double wanted = real(axis.wanted);
  std::vector<double> guesses{wanted};
  if (const auto probe = size.changed(trial)) {
    const double value = real(size.value_in(trial));
    const double extent = real(axis.extent_in(trial));
    const double rise = real(axis.extent_in(*probe)) - extent;
    if (rise != 0)
      guesses.push_back(value + (wanted - extent) * (real(size.value_in(*probe)) - value) / rise);
  }
  guesses.insert(guesses.end(), {std::sqrt(wanted), std::cbrt(wanted), std::log2(wanted)});
  return guesses;
}

std::optional<TrialProblem> solve_axis(const TrialProblem& trial, const UnknownSize& size,
                                       const ArrayAxis& axis) {
  if (axis.fits(trial)) return trial;
  if (!size.value_in(trial)) return std::nullopt;
  for (const double guess : size_guesses(trial, size, axis)) {
    if (guess < 0 || guess > 0x1p52) continue;
    if (TrialProblem solved = size.set(trial, std::llround(guess)); axis.fits(solved))
      return solved;
  }
  return std::nullopt;
}

[[noreturn]] void refuse_ambiguous_sizes(const TrialProblem& trial, const ArrayAxis& axis,
                                         const std::set<std::string>& parameters) {
  const StoredArray& array = trial.arrays().at(axis.input);
  throw BadInput{
      fmt::format(R"({}: has shape {}, which does not determine "{}". Write {} under "params".)",
                  array.name, spell_shape(array.layout.shape), fmt::join(parameters, R"(" and ")"),
                  parameters.size() == 1 ? "it" : "them"),
      axis.input};
}

bool all_fit(const std::vector<ArrayAxis>& axes, const TrialProblem& trial) {
  return std::ranges::all_of(axes, [&](const ArrayAxis& axis) { return axis.fits(trial); });
}

class SizeSolver {
 public:
  SizeSolver(TrialProblem trial, std::vector<ArrayAxis> axes)
      : trial_{std::move(trial)}, axes_{std::move(axes)}, unknowns_{unknown_sizes(trial_, axes_)} {}

  TrialProblem solve() {
    while (solve_one_unknown()) {
    }
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      if (axes_[i].fits(trial_) || count_unknowns_of(i) < 2) continue;
      std::set<std::string> parameters;
      for (const UnknownSize& size : unknowns_) {
        if (size.axes.contains(i)) parameters.insert(size.parameter);
      }
      refuse_ambiguous_sizes(trial_, axes_[i], parameters);
    }
    for (const UnknownSize& size : inferred_) refuse_if_padded(size);
    return trial_;
  }

 private:
  [[nodiscard]] std::ptrdiff_t count_unknowns_of(std::size_t axis) const {
    return std::ranges::count_if(unknowns_,
                                 [&](const UnknownSize& each) { return each.axes.contains(axis); });
  }

  bool solve_one_unknown() {
    for (auto size = unknowns_.begin(); size != unknowns_.end(); ++size) {
      std::vector<ArrayAxis> own;
      for (const std::size_t axis : size->axes) {
        if (count_unknowns_of(axis) == 1) own.push_back(axes_[axis]);
      }
      if (own.empty() || !(all_fit(own, trial_) || solve_for(*size, own))) continue;
      unknowns_.erase(size);
      return true;
    }
    return false;
  }

  // If the axes disagree, the first one wins, so that the error names the array that differs.
  bool solve_for(const UnknownSize& size, const std::vector<ArrayAxis>& own) {
    std::optional<TrialProblem> best;
    for (const ArrayAxis& axis : own) {
      const auto solved = solve_axis(trial_, size, axis);
      if (solved && (!best || all_fit(own, *solved))) best = solved;
    }
    if (!best) return false;
    trial_ = *best;
    inferred_.push_back(size);
    return true;
  }

  // If a neighbouring value fits too, the extent is padded and does not determine the size.
  void refuse_if_padded(const UnknownSize& size) const {
    const auto value = size.value_in(trial_);
    if (value && (all_fit(axes_, size.set(trial_, *value - 1)) ||
                  all_fit(axes_, size.set(trial_, *value + 1)))) {
      refuse_ambiguous_sizes(trial_, axes_[*size.axes.begin()], {size.parameter});
    }
  }

  TrialProblem trial_;
  std::vector<ArrayAxis> axes_;
  std::vector<UnknownSize> unknowns_;
  std::vector<UnknownSize> inferred_;
};

}  // namespace

TrialProblem infer_sizes(TrialProblem trial) {
  std::vector<ArrayAxis> axes = array_axes(trial);
  if (all_fit(axes, trial)) return trial;
  return SizeSolver{std::move(trial), std::move(axes)}.solve();
}

}  // namespace gpuharness
