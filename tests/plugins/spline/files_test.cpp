#include <boost/algorithm/string/replace.hpp>

#include "gpuharness/error.hpp"
#include "plugins/spline/io/qmcpack.hpp"
#include "plugins/spline/operation/system_choice.hpp"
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
  return spline::read_qmcpack(Folder{}.write("mine.xml", text), supercell, Body::both);
}

BOOST_AUTO_TEST_CASE(the_reference_gets_the_ions_in_float32_as_the_kernels_do) {
  System system;
  system.species.emplace_back().ions = {{0.1, 0.2, 0.3}};
  spline::round_ions_into_cell(system);
  BOOST_TEST((system.species[0].ions[0] == Point{0x1.99999ap-4, 0x1.99999ap-3, 0x1.333334p-2}));
}

BOOST_AUTO_TEST_CASE(files_as_users_keep_them_give_the_known_answer) {
  const std::vector<Edits> spellings{
      {},
      {{"\n", "\r\n\r\n"}, {"<?xml", "\xef\xbb\xbf<?xml"}},
      {{"0.3 0.15 0.1", "+3.0e-01<!-- p0 --> <!-- p1 -->1.5E-1\t.1"}},
      {{R"(speciesA="u" speciesB="d" size="5" rcut="2.7")",
        "cutoff=' 2.7 ' cusp='-0.5' speciesB='u' speciesA='d'"}},
      {{"0.3 0.15 0.1", "3.0D-01 1.5d-1 0.1D+00"}, {R"(rcut="2.7")", R"(rcut="0.27D1")"}},
      {{"Two-Body", "TwoBody"}, {"One-Body", "OneBody"}, {"elementType", "speciesA"}},
      {{"<jastrow", R"(<jastrow spin="yes")"}, {R"( speciesA="u" speciesB="u")", ""}},
      {{R"(speciesA="u" speciesB="d")", R"(pairType="ud")"}, {"p p p", "PPP"}},
      {{R"("u")", R"("up")"}, {R"("d")", R"("down")"}, {R"("bconds")", R"(" bconds ")"}},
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

// Electrons and antimuons: the reduced masses are 1/2, 200/201 and 100.
BOOST_AUTO_TEST_CASE(the_default_cusp_follows_from_charges_and_masses) {
  const auto with_second_group = [](const std::string& parameters) {
    return read_edited(
        {{R"(size="18"/>)", R"(size="18">)" + parameters + "</group>"},
         {"</jastrow>\n<jastrow", R"(<correlation speciesA="d" speciesB="d" size="2"/>
                          </jastrow><jastrow)"}});
  };
  const System system = with_second_group(
      "<parameter name='charge'>1</parameter><parameter name='mass'>200</parameter>");
  TEST_NEAR(system.pairs[0].cusp, -0.25, 1e-15);
  TEST_NEAR(system.pairs[1].cusp, 200.0 / 201, 1e-15);
  TEST_NEAR(system.pairs[2].cusp, -50, 1e-13);
  BOOST_TEST(system.pairs[2].parameters == (std::vector{0.0, 0.0}));
  TEST_NEAR(with_second_group("<parameter name='mass' unit='amu'>4</parameter>").pairs[2].cusp,
            -1822.888, 1e-3);
}

// Shell 2 closes at 19 states for each spin.
BOOST_AUTO_TEST_CASE(an_electron_gas_may_count_its_particles_in_three_ways) {
  for (const char* rs : {R"("rs" condition="38">2)", R"("rs" shell="2" polarized="0">2)",
                         R"("rs">2</parameter><parameter name="nparticles">38)"}) {
    const System system = read_edited({{R"("bconds"> p p p)", rs}});
    TEST_NEAR(system.lattice.value_or(exact::Lattice{})[1][1], 10.839, 1e-3);
  }
}

BOOST_AUTO_TEST_CASE(a_slab_and_a_wire_take_their_cutoff_and_copies_from_the_periodic_vectors) {
  const std::pair<std::string, std::string> no_rcut{R"(rcut="2.7")", ""};
  TEST_NEAR(read_edited({{"p p p", "p p n"}, no_rcut}).pairs[1].cutoff, std::sqrt(34.0) / 2, 1e-14);
  const System wire = read_edited({{"p p p", "p n n"}, no_rcut}, {2, 1, 1});
  BOOST_TEST(wire.pairs[1].cutoff == 3);
  BOOST_TEST((wire.lattice == exact::Lattice{{{12, 0, 0}, {}, {}}}));
  BOOST_TEST(contains(refusal<gh::BadInput>([] { read_edited({{"p p p", "p p n"}}, {1, 1, 2}); }),
                      "open along vector 3"));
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
      {{{"p p p", "p n p"}}, R"(mine.xml:6: <parameter name="bconds">: "p n p" must be)"},
      {{{"p p p", "n n n"}, {R"(rcut="2.7")", ""}}, "an open cell needs rcut"},
      {{{R"("bconds"> p p p)", R"("rs">2)"}}, "it needs the number of particles"},
      {{{"bohr", "A"}}, "give lengths in bohr"},
      {{{"2 2 5<", "9 5 0<"}}, "do not span a cell"},
      {{{"2 2 5<", "2 2<"}}, "it has 8 numbers"},
      {{{R"(elementType="B")", R"(speciesA="B" speciesB="u")"}}, "for one spin (speciesB)"},
      {{{R"(speciesB="d")", R"(speciesB="p")"}}, R"(speciesB "p" is not a <group>)"},
      {{{R"(size="18"/>)", R"(size="18"/><group name="p" size="1"/>)"}}, "3 groups of particles"},
      {{{"<jastrow", R"(<jastrow init="rpa")"}, {"0.3 0.15 0.1 0.075", "0 0 0 0"}}, "init=\"rpa\""},
      {{{R"(size="4")", R"(size="1e6")"}, {"<coefficients>0.3 0.15 0.1 0.075</coefficients>", ""}},
       "must be from 2 to 60"},
      {{{"coefficients", "coeffs"}}, "<coeffs>: the parameters of a B-spline must be in"},
      {{{R"(source="i")", R"(source="ion0")"}}, R"(source "ion0" is not a <particleset>)"},
      {{{"Bspline", "pade"}}, R"(function "pade" is not supported)"},
      {{{"Two-Body", "eeI"}, {"One-Body", "kSpace"}}, "it has no one-body or two-body <jastrow>"},
      {{{" 0.075", ""}}, "its size is 4, but it has 3 coefficients"},
      {{{"0.075", "0,075"}}, R"("0,075" is not a number)"},
      {{{"0.075", "nan"}}, R"("nan" is not a number)"},
      {{{"B A B A B", "B A B A"}}, "ionid gives 4 species for 5 positions"},
      {{{"B A B A B", "B A B A C"}}, R"("C" is not a <group>)"},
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
