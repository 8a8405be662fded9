// Hands the reference's sums to the harness.
#include <limits>

#include "gpuharness/error.hpp"
#include "plugins/scan/operation.hpp"
#include "references/scan/running_sums.hpp"

namespace scan {
namespace {

template <class T>
void state_sums(const Scan& scan, const gh::Reference& ref, T init) {
  const references::scan::RunningSums<T> sums{ref[scan.input.as<T>()], init};
  if constexpr (std::is_floating_point_v<T>) {
    if (sums.total().magnitude() > std::numeric_limits<T>::max()) {
      throw gh::BadInput{
          "scan: the items' absolute values add up to more than the dtype holds, so a right "
          "sum may overflow and no error bound applies. Scale the input down."};
    }
  }

  const auto state = [&, output = scan.output.as<T>()](std::size_t i, const auto& sum) {
    if constexpr (std::is_integral_v<T>) {
      ref.expect_bits(output, i, sum.value());
    } else if (scan.sums_are_exact) {
      ref.expect(output, i, sum.value(), 0);
    } else {
      ref.expect_sum(output, i, sum.value(), sum.magnitude());
    }
  };
  if (scan.kind == Kind::reduce) {
    state(0, sums.total());
  } else {
    sums.for_each(scan.kind == Kind::inclusive, state);
  }
}

}  // namespace

void reference(const Scan& scan, gh::Reference& ref) {
  std::visit([&](auto init) { state_sums(scan, ref, init); }, scan.init);
}

}  // namespace scan
