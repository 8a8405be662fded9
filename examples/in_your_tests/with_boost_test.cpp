// A failed check throws, and Boost.Test prints its diagnosis.
#define BOOST_TEST_MODULE kernels
#include <boost/test/unit_test.hpp>

#include "gpuharness/engine.hpp"

BOOST_AUTO_TEST_CASE(axpy_is_right) { gh::check({.config = CONFIG, .plugin = {PLUGIN}}); }
