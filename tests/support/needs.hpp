// What some tests need beyond the build. Such a test runs only when its label is asked for, as in
// --run_test=@gpu, and the program then exits with `exit_skipped` if the need is not met.
#pragma once

#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <string>

namespace test {

inline constexpr int exit_skipped = 77;

// A file in the folder that GPUHARNESS_TEST_DATA names.
std::filesystem::path data_file(const std::string& name);

}  // namespace test

// Decorators: BOOST_AUTO_TEST_CASE(name, NEEDS_GPU)
#define NEEDS_GPU *boost::unit_test::label("gpu") * boost::unit_test::disabled()
#define NEEDS_MPI *boost::unit_test::label("mpi") * boost::unit_test::disabled()
#define NEEDS_DATA *boost::unit_test::label("data") * boost::unit_test::disabled()

// Defines the test NAME_on_host and the GPU test NAME_on_cuda. The block that follows sees
// `device`, which is "host" or "cuda".
#define TEST_ON_EACH_DEVICE(name)                                   \
  void name(const std::string& device);                             \
  BOOST_AUTO_TEST_CASE(name##_on_host) { name("host"); }            \
  BOOST_AUTO_TEST_CASE(name##_on_cuda, NEEDS_GPU) { name("cuda"); } \
  void name(const std::string& device)
