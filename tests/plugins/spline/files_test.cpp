#include <boost/algorithm/string/replace.hpp>

#include "gpuharness/error.hpp"
#include "plugins/spline/system/choice.hpp"
#include "plugins/spline/system/qmcpack.hpp"
#include "tests/plugins/spline/known_file.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(files)

using Edits = std::vector<std::pair<std::string, std::string>>;

System read_edited(const Edits& edits, spline::Copies supercell = {1, 1, 1}) {
  std::string text = known_file();
  for (const auto& [from, to] : edits) {
    BOOST_TEST_REQUIRE(contains(text, from));
    boost::replace_all(text, from, to);
  }
  return spline::read_qmcpack(Folder{}.write("mine.xml", text), supercell, Body::two);
}

BOOST_AUTO_TEST_CASE(the_reference_gets_the_ions_in_float32_as_the_kernels_do) {
  System system;
  system.species.emplace_back().ions = {{0.1, 0.2, 0.3}};
  spline::settle_ions(system);
  BOOST_TEST((system.species[0].ions[0] == Point{0x1.99999ap-4, 0x1.99999ap-3, 0x1.333334p-2}));
}

BOOST_AUTO_TEST_CASE(files_as_users_keep_them_give_the_known_answer) {
  const std::vector<Edits> spellings{
      {},
      {{"\n", "\r\n\r\n"}, {"<?xml", "\xef\xbb\xbf<?xml"}},
      {{"0.3 0.15 0.1", "+3.0e-01<!-- p0 --> <!-- p1 -->1.5E-1\t.1"}},
      {{R"(speciesA="u" speciesB="d" size="5" rcut="2.7")",
        "cutoff=' 2.7 ' cusp='-0.5' speciesB='u' speciesA='d'"}},
      {{"Two-Body", "two-body"}, {"Bspline", "BSPLINE"}, {R"( target="e")", ""}},
      {{R"(<parameter name="bconds"> p p p )", R"(<parameter name="scale">2)"},
       {"6 0 0  3 5 0  2 2 5", "3 0 0  1.5 2.5 0  1 1 2.5"}},
      {{"</wavefunction>", R"(<jastrow type="eeI" function="polynomial"/></wavefunction>)"}}};
  const Points electrons = scattered_in(known_lattice, 41);
  for (const Edits& edits : spellings) {
    const System system = read_edited(edits);
    TEST_NEAR(total(system, Body::two, electrons), 19.0582625179, 1e-9);
    TEST_NEAR(total(system, Body::one, electrons), -5.4414152248, 1e-9);
  }
}

BOOST_AUTO_TEST_CASE(groups_may_hold_their_own_positions) {
  const System system = read_edited({{R"(source="i")", R"(source="own")"}, {"<qmcsystem>", R"(
    <qmcsystem><particleset name="own">
      <group name="A" size="1"><attrib name="position">1 2 3</attrib></group>
      <group name="B" size="2"><attrib name="position" condition="1">0 0 0 0 1 0</attrib></group>
    </particleset>)"}});
  BOOST_TEST((system.species[0].ions == Points{{1, 2, 3}}));
  BOOST_TEST((system.species[1].ions == Points{{0, 0, 0}, {3, 5, 0}}));
}

BOOST_AUTO_TEST_CASE(the_cutoff_defaults_and_clamps_to_the_wigner_seitz_radius) {
  for (const char* rcut : {"", R"(rcut="2.87235")"}) {
    TEST_NEAR(read_edited({{R"(rcut="2.7")", rcut}}).pairs[1].cutoff, std::sqrt(33.0) / 2, 1e-14);
  }
  BOOST_TEST(read_edited({{R"(rcut="2.7")", R"(rcut="5")"}}, {2, 2, 2}).pairs[1].cutoff == 5);
}

BOOST_AUTO_TEST_CASE(a_supercell_of_repeated_electrons_multiplies_the_sums) {
  const System system = read_edited({}, {1, 3, 2});
  Points electrons;
  for (const Point& x : scattered_in(known_lattice, 41)) {
    for (const double j : {0, 1, 2}) {
      for (const double k : {0, 1}) {
        electrons.push_back({x[0] + 3 * j + 2 * k, x[1] + 5 * j + 2 * k, x[2] + 5 * k});
      }
    }
  }
  TEST_NEAR(total(system, Body::two, electrons), 6 * 19.0582625179, 1e-8);
  TEST_NEAR(total(system, Body::one, electrons), 6 * -5.4414152248, 1e-8);
}

BOOST_AUTO_TEST_CASE(a_refusal_names_the_line_the_element_and_the_cause) {
  const std::vector<std::pair<Edits, std::string>> faults{
      {{{"2.7", "2.9"}}, "mine.xml:19: <correlation>: rcut 2.9 exceeds the cell's Wigner-Seitz"},
      {{{"p p p", "p p n"}}, R"(mine.xml:6: <parameter name="bconds">: "p p n" is not supported)"},
      {{{"p p p", "n n n"}, {R"(rcut="2.7")", ""}}, "an open cell needs rcut"},
      {{{R"("bconds")", R"("rs")"}}, "a cell by rs is not supported"},
      {{{"bohr", "A"}}, "give lengths in bohr"},
      {{{"2 2 5<", "9 5 0<"}}, "do not span a cell"},
      {{{"2 2 5<", "2 2<"}}, "it has 8 numbers"},
      {{{R"(source="i")", R"(source="i" spin="yes")"}}, R"(<jastrow>: spin="yes")"},
      {{{R"(source="i")", R"(source="ion0")"}}, R"(source "ion0" is no <particleset>)"},
      {{{"Bspline", "pade"}}, R"(function "pade" is not supported)"},
      {{{"Two-Body", "eeI"}}, "it has no two-body <jastrow>"},
      {{{" 0.075", ""}}, "its size is 4, but it has 3 coefficients"},
      {{{"0.075", "0,075"}}, R"("0,075" is not a number)"},
      {{{"0.075", "nan"}}, R"("nan" is not a number)"},
      {{{"B A B A B", "B A B A"}}, "ionid gives 4 species for 5 positions"},
      {{{"B A B A B", "B A B A C"}}, R"("C" is no <group>)"},
      {{{R"(elementType="B")", R"(elementType="A")"}}, R"(elementType "A" is repeated)"},
      {{{R"(size="18")", R"(size="-1")"}}, "not a count"},
      {{{"</simulation>", ""}}, "not well-formed XML"}};
  for (const auto& fault : faults) {
    BOOST_TEST(contains(refusal<gh::BadInput>([&] { read_edited(fault.first); }), fault.second));
  }
}

BOOST_AUTO_TEST_CASE(the_samples_of_qmcpack_give_their_figures, NEEDS_DATA) {
  const auto read = [](const char* name) {
    return spline::read_qmcpack(data_file(name), {1, 1, 1}, Body::both);
  };
  const System oxide = read("spline/NiO-fcc-S4-dmc.xml");
  Points electrons = scattered_in(oxide.lattice.value_or(exact::Lattice{}), 192);
  TEST_NEAR(total(oxide, Body::two, electrons), 126.22535259, 1e-7);
  TEST_NEAR(total(oxide, Body::one, electrons), -103.06579702, 1e-7);
  TEST_NEAR(Local(oxide, electrons).kinetic_energy, -8.49060542, 1e-7);

  const System ball = read("spline/C60-dmc.xml");
  electrons.resize(240);
  for (int i = 0; i < 240; ++i) {
    const spline::Vec64 ion = spline::vector_of(ball.species[0].ions[i % 60]);
    electrons[i] = spline::point_of(ion + 2.0 * scattered(i) - spline::Vec64{1, 1, 1});
  }
  TEST_NEAR(total(ball, Body::two, electrons), 689.06579974, 1e-7);
  TEST_NEAR(total(ball, Body::one, electrons), -1343.91728556, 1e-7);
  TEST_NEAR(Local(ball, electrons).kinetic_energy, -35.75351967, 1e-7);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
