// What the checks share: choosing the walkers to check, and validating their inputs.
#pragma once

#include <span>
#include <vector>

#include "gpuharness/parallel.hpp"
#include "gpuharness/reference.hpp"
#include "plugins/spline/operation/operations.hpp"
#include "references/spline/jastrow.hpp"

namespace spline {

namespace exact = references::spline;

// The walkers to check, in ascending order. If the user asks for fewer than all, they are the
// first, the last, and a seeded random choice of the others.
std::vector<std::size_t> sample_of(const Ensemble& op, std::uint64_t seed);

// Like sample_of, but also validates the electrons and declares the sample to the harness.
std::vector<std::size_t> declare_sample(const Ensemble& op, gh::Reference& ref,
                                        gh::Output<float> output, std::uint64_t seed);

inline void expect_bounded(gh::Reference& ref, gh::Output<float> output, std::size_t i,
                           const exact::Bounded& bound) {
  ref.expect_within(output, i, bound.value, {bound.worst, bound.bias, bound.scale});
}

// Refuses a user's array that holds NaN or a number beyond 1e9, whose square a kernel cannot handle
// safely.
void require_in_range(std::span<const float> values, const char* input);

// Refuses inputs in which two particles coincide, since the gradient is then undefined.
void require_distinct_positions(bool are_distinct);

std::vector<Point> points_of(std::span<const float> xyz, std::size_t first, std::size_t count);

// Calls body(i) for each i below `count`. Unlike gh::parallel_for, it uses all cores for a small
// count too.
template <class Work>
void in_parallel(std::size_t count, const Work& body) {
  gh::parallel_ranges(count, 1, [&](std::size_t i, std::size_t) { body(i); });
}

}  // namespace spline
