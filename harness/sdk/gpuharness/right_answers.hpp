// States elements that have no single right value. gh::Reference has the calls that use these.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "gpuharness/abi.h"
#include "gpuharness/buffer.hpp"
#include "gpuharness/error.hpp"

namespace gh::detail {

// The elements of a range that this run of the reference has to state. There may be none.
struct WantedRange {
  std::size_t first;
  std::size_t end;
};

inline WantedRange wanted_range(const gh_expected& expected, std::size_t total, std::size_t first,
                                std::size_t count) {
  if (expected.size < sizeof expected)
    throw BadInput{"the plugin was built for a newer gpuharness. Rebuild it with this one's SDK."};
  if (first > total || count > total - first)
    throw std::out_of_range{"the reference states a range that ends beyond its output"};
  return {std::max(first, expected.unwanted_before),
          std::min(first + count, total - expected.unwanted_after)};
}

inline void state_rule(gh_expected& expected, std::size_t total, std::size_t first,
                       std::size_t count, std::uint8_t rule) {
  const WantedRange wanted = wanted_range(expected, total, first, count);
  for (std::size_t i = wanted.first; i < wanted.end; ++i) expected.rule[i] = rule;
}

template <class T, class Answers>
void state_some_of(gh_expected& expected, std::size_t total, std::size_t first, std::size_t count,
                   const Answers& answers) {
  static_assert(std::is_integral_v<T>, "a list of right answers is for an integer output");
  const WantedRange wanted = wanted_range(expected, total, first, count);
  if (wanted.first >= wanted.end) return;
  std::vector<std::uint64_t> listed;
  for (const auto answer : answers) {
    const auto widened = static_cast<std::uint64_t>(+static_cast<T>(answer));
    listed.push_back(widened);
  }
  if (listed.size() < count)
    throw std::logic_error{"the reference lists fewer right answers than there are elements"};

  const bool has_choice = listed.size() > 1;
  for (std::size_t i = wanted.first; i < wanted.end; ++i) {
    static_cast<T*>(expected.value)[i] = static_cast<T>(listed[i - first]);
    expected.rule[i] = has_choice ? GH_RULE_LISTED : GH_RULE_VALUE | GH_RULE_SAME_BITS;
  }
  if (has_choice) expected.list(expected.context, first, count, listed.data(), listed.size());
}

template <class T>
T saturated(double whole) {
  using Limits = std::numeric_limits<T>;
  if (whole >= static_cast<double>(Limits::max())) return Limits::max();
  return whole > static_cast<double>(Limits::min()) ? static_cast<T>(whole) : Limits::min();
}

// Every integer passes that is the nearest to some number within `error` of `value`.
template <class T>
void state_rounded(gh_expected& expected, std::size_t i, double value, double error,
                   bool is_derived) {
  static_assert(std::is_integral_v<T>, "expect_rounded is for an integer output");
  if (error < 0) throw std::logic_error{"the error given to expect_rounded is negative"};
  if (std::isnan(value) || !std::isfinite(error)) {
    expected.rule[i] = GH_RULE_VALUE | GH_RULE_UNDECIDED;
    return;
  }
  const double below = value - error;
  const double nearest = std::round(below);
  const T low = saturated<T>(nearest - below == 0.5 ? nearest - 1 : nearest);
  const double above = value + error;
  const T high = saturated<T>(std::round(above) + (above - std::round(above) == 0.5 ? 1 : 0));
  static_cast<T*>(expected.value)[i] = low;
  if (low == high) {
    expected.rule[i] = GH_RULE_VALUE | GH_RULE_SAME_BITS;
    return;
  }
  expected.allowed[i] = static_cast<double>(high) - static_cast<double>(low);
  expected.rule[i] = is_derived ? int{GH_RULE_INTERVAL} | GH_RULE_COUNTED : GH_RULE_INTERVAL;
}

inline void state_any_order(const gh_reference& abi, std::size_t first, std::size_t count,
                            std::span<const Handle<void, true>> outputs) {
  const std::size_t total = outputs.front().count;
  std::vector<std::uint32_t> indices;
  for (const auto& output : outputs) {
    if (output.count != total) throw std::logic_error{"the outputs of in_any_order differ in size"};
    indices.push_back(output.index);
  }
  const gh_expected& expected = *abi.expected[indices.front()];
  const WantedRange wanted = wanted_range(expected, total, first, count);
  if (count > 1 && wanted.first < wanted.end)
    expected.any_order(expected.context, first, count, indices.data(), indices.size());
}

}  // namespace gh::detail
