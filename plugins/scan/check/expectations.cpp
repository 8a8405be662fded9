// Passes the reference's sums to the harness as the expected outputs.
#include <cmath>
#include <limits>
#include <optional>

#include "gpuharness/error.hpp"
#include "plugins/scan/operation/operations.hpp"
#include "references/scan/running_sums.hpp"

namespace scan {
namespace {

// Returns the most roundings that a sum of these items can have in any order, if that is known to
// be small. Whole numbers add exactly while T can hold their magnitude, and adding zero is exact.
template <class T>
std::optional<double> few_roundings(std::span<const T> items, T init, double magnitude) {
  constexpr std::size_t few = 8;
  bool are_whole = magnitude * gh::precision_of<T>().unit_roundoff <= 1 && init == std::trunc(init);
  std::size_t nonzero = 0;
  const auto look = [&](std::size_t first, std::size_t end) {
    bool whole = true;
    std::size_t count = 0;
#pragma omp parallel for reduction(&& : whole) reduction(+ : count) if (end - first > 65536)
    for (std::size_t i = first; i < end; ++i) {
      if (items[i] == 0) continue;
      ++count;
      whole = whole && items[i] == std::trunc(items[i]);
    }
    are_whole = are_whole && whole;
    nonzero += count;
  };
  const std::size_t head = std::min<std::size_t>(items.size(), 1024);
  look(0, head);
  if (are_whole || nonzero <= few) look(head, items.size());
  if (are_whole) return 0;
  if (nonzero <= few) return nonzero + 2;  // one for init, and one for rounding the expected value
  return std::nullopt;
}

template <class T>
void expect_sums(const Scan& scan, const gh::Reference& ref, T init) {
  const references::scan::RunningSums<T> sums{ref[scan.input.as<T>()], init};
  std::optional<double> roundings;
  if constexpr (std::is_floating_point_v<T>) {
    if (sums.total().magnitude() > std::numeric_limits<T>::max()) {
      throw gh::BadInput{
          "scan: the items' absolute values add up to more than the dtype holds, so a right "
          "sum may overflow and no error bound applies. Scale the input down."};
    }
    ref.derived(scan.output);
    roundings = few_roundings(ref[scan.input.as<T>()], init, sums.total().magnitude());
    if (scan.sums_are_exact && ref.input_set() == gh::InputSet::declared) roundings = 0;
  }

  const auto expect = [&, output = scan.output.as<T>()](std::size_t i, const auto& sum) {
    if constexpr (std::is_integral_v<T>) {
      ref.expect_bits(output, i, sum.value());
    } else if (roundings) {
      ref.expect(output, i, sum.value(), gh::roundings<T>(*roundings) * sum.magnitude());
    } else {
      ref.expect_sum(output, i, sum.value(), sum.magnitude());
    }
  };
  if (scan.kind == Kind::reduce) {
    expect(0, sums.total());
  } else {
    sums.for_each(scan.kind == Kind::inclusive, expect);
  }
}

}  // namespace

void reference(const Scan& scan, gh::Reference& ref) {
  std::visit([&](auto init) { expect_sums(scan, ref, init); }, scan.init);
}

}  // namespace scan
