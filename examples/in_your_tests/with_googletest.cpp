// A failed check throws, and GoogleTest prints its diagnosis.
#include <gtest/gtest.h>

#include "gpuharness/engine.hpp"

TEST(Axpy, IsRight) { gh::check({.config = CONFIG, .plugin = {PLUGIN}}); }

TEST(Axpy, IsRightForAnOddLength) {
  gh::check({.config = CONFIG, .set = {"n=4099"}, .plugin = {PLUGIN}});
}
