// The kernels that measure the peaks of the tensor cores. A data-centre GPU's peaks are calculated,
// so there nothing else runs them.
#include <boost/test/unit_test.hpp>

#include "harness/backend/backend.hpp"
#include "harness/backend/cuda_kernels.hpp"
#include "tests/support/needs.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(cuda_limits)

// A rate above the peak would mean that the compiler had dropped some of the counted products.
BOOST_AUTO_TEST_CASE(the_tensor_products_that_are_counted_really_run, NEEDS_GPU) {
  using cuda::TensorFormat;
  const auto gpu = open_cuda_backend(0);
  const Limits limits = gpu->measure_limits();
  const Allocation sink = gpu->allocate(sizeof(float));
  Timeline& timeline = gpu->timeline();
  for (const auto& [format, peak] : {std::pair{TensorFormat::tf32, limits.tensor_tf32_flops_per_s},
                                     {TensorFormat::f16, limits.tensor_f16_flops_per_s},
                                     {TensorFormat::fp8, limits.tensor_fp8_flops_per_s}}) {
    const auto queue = [&, format = format] {
      return cuda::queue_tensor_products(format, reinterpret_cast<float*>(sink.get()),
                                         gpu->info().processors,
                                         static_cast<cudaStream_t>(gpu->stream()));
    };
    BOOST_TEST((queue() > 0) == peak.has_value());
    if (!peak) continue;
    const TimedRegion region{timeline, longest_hold_s};
    const std::size_t start = timeline.mark();
    const double operations = queue();
    const std::size_t end = timeline.mark();
    BOOST_TEST_REQUIRE(timeline.finish());
    BOOST_TEST(operations / timeline.seconds_between(start, end) <= 1.1 * *peak);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
