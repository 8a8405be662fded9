// known_system() as a QMCPACK input file.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/plugins/spline/systems.hpp"

namespace test {

inline std::string known_file() {
  const auto ion = [](int j) {
    return fmt::format("{}", fmt::join(spline::point_of(scattered(j, {7, 11, 13})), " "));
  };
  return fmt::format(R"(<?xml version="1.0"?>
<simulation>
<qmcsystem>
<simulationcell>
  <parameter name="lattice" units="bohr">6 0 0  3 5 0  2 2 5</parameter>
  <parameter name="bconds"> p p p </parameter>
</simulationcell>
<particleset name="i" size="5">
  <group name="B"/><group name="A"/>
  <attrib name="position" condition="1">{} {} {} {} {}</attrib>
  <attrib name="ionid">B A B A B</attrib>
</particleset>
<particleset name="e" random="yes"><group name="u" size="23"/><group name="d" size="18"/>
</particleset>
<wavefunction target="e">
<jastrow type="Two-Body" function="Bspline">
  <correlation speciesA="u" speciesB="u" size="4" rcut="2.8">
    <coefficients>0.3 0.15 0.1 0.075</coefficients></correlation>
  <correlation speciesA="u" speciesB="d" size="5" rcut="2.7">
    <coefficients>0.5 0.25 0.16666666666666666 0.125 0.1</coefficients></correlation>
</jastrow>
<jastrow type="One-Body" function="Bspline" source="i">
  <correlation elementType="A" size="4" rcut="2.8">
    <coefficients>-0.4 -0.2 -0.13333333333333333 -0.1</coefficients></correlation>
  <correlation elementType="B" size="6" rcut="2.5" cusp="1">
    <coefficients>-0.9 -0.45 -0.3 -0.225 -0.18 -0.15</coefficients></correlation>
</jastrow>
</wavefunction>
</qmcsystem>
</simulation>
)",
                     ion(2), ion(0), ion(3), ion(1), ion(4));
}

}  // namespace test
