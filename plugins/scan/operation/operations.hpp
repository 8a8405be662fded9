// Prefix sums and the total of an array.
#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>

#include "gpuharness/inputs.hpp"
#include "gpuharness/problem.hpp"
#include "gpuharness/reference.hpp"

namespace scan {

enum class Kind : std::uint8_t { exclusive, inclusive, reduce };

enum class Distribution : std::uint8_t {
  uniform,
  differences,
  digits,
  constant,
  lone,
  alternating,
  subnormal
};

enum class Special : std::uint8_t { none, nan, inf, inf_then_minus_inf };

// A number of the element type.
using Element = std::variant<std::int32_t, std::int64_t, float, double>;

struct Scan {
  Scan(gh::Problem& p, Kind which);

  Kind kind;
  std::size_t n;
  Element init;
  Distribution distribution;
  Element value;
  Special special;
  std::size_t position;
  bool sums_are_exact;  // true in any order of addition that only joins consecutive items
  gh::Input<> input;
  gh::Output<> output;
};

void generate(const Scan& scan, gh::Inputs& in);
void reference(const Scan& scan, gh::Reference& ref);

// The largest depth that a variant may declare. No order of addition needs more than n roundings,
// plus one for a wider carry. From 256 items on, the limit allows a serial chain of tiles but not a
// serial chain of items.
constexpr std::uint64_t depth_limit(std::size_t n) { return n < 256 ? n + 1 : 256 + n / 512; }

}  // namespace scan
