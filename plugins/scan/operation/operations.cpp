#include "plugins/scan/operation/operations.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <string>

#include "gpuharness/error.hpp"

namespace scan {
namespace {

// Reads a parameter as a number of the same type as `fallback`.
Element element(gh::Problem& p, const char* name, Element fallback, const char* help) {
  const auto read = [&]<class T>(T value) -> Element {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(p.integer(name, value, help, {Limits::min(), Limits::max()}));
    } else {
      return static_cast<T>(p.real(name, value, help, {Limits::lowest(), Limits::max()}));
    }
  };
  return std::visit(read, fallback);
}

Element zero_of_dtype(gh::Problem& p) {
  constexpr std::array<Element, 4> zeros{std::int32_t{}, std::int64_t{}, float{}, double{}};
  return zeros.at(p.choice<std::size_t>("dtype", {"i32", "i64", "f32", "f64"}, "the element type"));
}

}  // namespace

Scan::Scan(gh::Problem& p, Kind which) : kind{which} {
  const Element zero = zero_of_dtype(p);
  const gh_type type = std::visit([]<class T>(T) { return gh::type_of<T>(); }, zero);
  const std::size_t bytes = std::visit([](auto item) { return sizeof item; }, zero);
  const bool is_real = type == GH_F32 || type == GH_F64;

  n = p.size("n", 1 << 20, "the number of items");
  init = element(p, "init", zero, "added to every sum");
  distribution = p.choice<Distribution>(
      "distribution",
      {"uniform", "differences", "digits", "constant", "lone", "alternating", "subnormal"},
      "how the input is generated");
  const Element one = std::visit([]<class T>(T) -> Element { return T{1}; }, zero);
  value = element(p, "value", one, "the size of the items in constant, lone and alternating");
  special = p.choice<Special>("special", {"none", "nan", "inf", "inf_then_minus_inf"},
                              "what replaces the item at position");
  position = p.size("position", 0, "where the lone or special item is");
  const std::size_t offset = p.size("offset", 0, "items by which the input is misaligned", {0, 63});

  if (!is_real && special != Special::none)
    throw gh::BadInput{"integers have no special values.", "special"};
  if (!is_real && distribution == Distribution::subnormal) {
    throw gh::BadInput{"integers are never subnormal.", "distribution"};
  }
  const std::size_t last = position + (special == Special::inf_then_minus_inf ? 1 : 0);
  if ((special != Special::none || distribution == Distribution::lone) && last >= n) {
    throw gh::BadInput{"item " + std::to_string(last) + " lies beyond n.", "position"};
  }
  const double start = std::visit([](auto item) { return static_cast<double>(item); }, init);
  sums_are_exact = distribution == Distribution::differences && !p.given("input") &&
                   start == std::trunc(start) && std::abs(start) <= 0x1p20;

  input = p.input("input", type, n, {.offset = offset});
  if (kind == Kind::reduce) {
    output = p.output("output", type, 1);
  } else {
    const std::size_t shift = p.size("output_offset", 0, "the offset of the output", {0, 63});
    const bool in_place = p.boolean("in_place", false, "whether the output overwrites the input");
    if (in_place && shift != 0)
      throw gh::BadInput{"in place, \"offset\" applies to both buffers.", "output_offset"};
    output = in_place ? p.output_over("output", input, n)
                      : p.output("output", type, n, {.offset = shift});
  }
  p.work({.bytes = bytes * (n + output.count),
          .flops = is_real ? n : 0,
          .items = n,
          .flop_type = type == GH_F64 ? GH_F64 : GH_F32});
  p.depth_limit(depth_limit(n));
}

}  // namespace scan
