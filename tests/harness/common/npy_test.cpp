// Reading is tested in tests/arrays.
#include "harness/common/npy.hpp"

#include <boost/test/unit_test.hpp>
#include <sstream>

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(npy)

BOOST_AUTO_TEST_CASE(a_written_header_is_the_one_that_numpy_writes) {
  std::ostringstream out;
  write_npy_header(out, {GH_F32, {5}});
  std::string wanted{"\x93NUMPY\1\0\x76\0", 10};
  wanted += "{'descr': '<f4', 'fortran_order': False, 'shape': (5,), }";
  wanted.resize(127, ' ');
  BOOST_TEST(out.str() == wanted + '\n');
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
