// What the expectations share: the choice of walkers, and the reading of their inputs.
#pragma once

#include <span>
#include <vector>

#include "gpuharness/parallel.hpp"
#include "gpuharness/reference.hpp"
#include "plugins/spline/operation/operations.hpp"
#include "references/spline/jastrow.hpp"

namespace spline {

namespace exact = references::spline;

// The walkers to check, ascending: all, unless the user asks for fewer. Those are the first, the
// last and a seeded choice between them.
std::vector<std::size_t> sample_of(const Ensemble& op, std::uint64_t seed);

// The same, having checked the electrons and told the harness about the sample.
std::vector<std::size_t> declare_sample(const Ensemble& op, gh::Reference& ref,
                                        gh::Output<float> output, std::uint64_t seed);

inline void expect_bounded(gh::Reference& ref, gh::Output<float> output, std::size_t i,
                           const exact::Bounded& bound) {
  ref.expect_within(output, i, bound.value, {bound.worst, bound.bias, bound.scale});
}

// Refuses a user's array that holds NaN, or a number whose square a kernel cannot trust.
void require_in_range(std::span<const float> values, const char* input);

// Refuses a result that is undefined because two particles coincide.
void require_distinct_positions(bool are_distinct);

std::vector<Point> points_of(std::span<const float> xyz, std::size_t first, std::size_t count);

// Calls body(i) for each i below `count`, on all cores, however few they are.
template <class Work>
void in_parallel(std::size_t count, const Work& body) {
  gh::parallel_ranges(count, 1, [&](std::size_t i, std::size_t) { body(i); });
}

}  // namespace spline
