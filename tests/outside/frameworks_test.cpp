// The example that links gpuharness::engine, built outside the tree as a user builds it.
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(frameworks)

// One test, because the build is most of its time.
BOOST_AUTO_TEST_CASE(each_framework_passes_a_right_kernel_and_fails_a_wrong_one) {
  const Folder folder;
  const auto shell = [&](const std::string& script) {
    return finish(folder, start(folder, {"sh", "-c", script, product_root()}));
  };
  BOOST_TEST_REQUIRE(exits_with(shell(R"(
      cp -rL "$0/share/gpuharness/examples/in_your_tests" "$0/share/gpuharness/examples/axpy" . &&
      echo 'device: host' >> in_your_tests/cases.yaml &&
      cmake -S in_your_tests -B build -DCMAKE_PREFIX_PATH="$0" -DGPUHARNESS_CUDA=OFF \
            -DCMAKE_BUILD_TYPE=Debug && cmake --build build)"),
                                0));
  BOOST_TEST(exits_with(shell("build/with_boost_test"), 0));
  BOOST_TEST(contains(shell("build/with_googletest").out, "[  PASSED  ] 2 tests"));

  const Ran timed = shell(
      "build/with_google_benchmark --benchmark_filter=host/n=4096 --benchmark_repetitions=2 "
      "--benchmark_format=json");
  BOOST_TEST_REQUIRE(exits_with(timed, 0));
  const auto rows = nlohmann::json::parse(timed.out)["benchmarks"];
  for (const auto& row : rows) BOOST_TEST(contains(row["name"], "axpy/axpy/host/n=4096/"));
  BOOST_TEST(rows.at(1)["repetition_index"] == 1);
  BOOST_TEST(rows[1]["samples"] >= 10);
  // The operation declares 12 bytes for each element.
  BOOST_TEST(
      rows[1]["bytes_per_second"].get<double>() * rows[1]["real_time"].get<double>() * 1e-6 ==
          12.0 * 4096,
      boost::test_tools::tolerance(1e-6));

  BOOST_TEST_REQUIRE(exits_with(
      shell(R"(sed -i 's/y\[i\] += 3 \* x/y[i] += 2 * x/' axpy/axpy.cu && cmake --build build)"),
      0));
  for (const char* program :
       {"with_boost_test", "with_googletest", "with_google_benchmark --benchmark_filter=host"}) {
    const Ran ran = shell(std::string{"build/"} + program);
    BOOST_TEST(ran.status > 0, program);
    BOOST_TEST(contains(ran.out + ran.err, R"(elements of "y")"), program);
    BOOST_TEST(contains(ran.out + ran.err, "again: gpuharness run"), program);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
