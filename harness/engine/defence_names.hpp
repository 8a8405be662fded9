// The defences that a record lists. docs/faults.md says what each one catches.
#pragma once

#include <algorithm>
#include <string>

#include "harness/results/records.hpp"

namespace gpuharness {

namespace defence {
inline constexpr const char* poison = "poison";
inline constexpr const char* guard_bands = "guard_bands";
inline constexpr const char* unchanged_inputs = "unchanged_inputs";
inline constexpr const char* stream_order = "stream_order";
inline constexpr const char* competing_kernel = "competing_kernel";
inline constexpr const char* memory_growth = "memory_growth";
inline constexpr const char* bandwidth = "bandwidth";
inline constexpr const char* decoy_launch = "decoy_launch";
inline constexpr const char* guard_pages = "guard_pages";
inline constexpr const char* memcheck = "memcheck";
inline constexpr const char* racecheck = "racecheck";
}  // namespace defence

// A reason why a defence or an input set did not run.
inline constexpr const char* under_a_profiler = "a profiler is attached";

inline void add_defence(Outcome& outcome, const char* name) {
  if (std::ranges::count(outcome.defences, std::string{name}) == 0)
    outcome.defences.emplace_back(name);
}

}  // namespace gpuharness
