// QMCPACK inputs of the kinds that people have, each run through the program. The expected sums
// were worked out in NumPy.
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "tests/support/npy_file.hpp"
#include "tests/support/program.hpp"

namespace test {

class QmcpackInputs {
 public:
  QmcpackInputs() {
    const std::vector<float> xyz{.5, .5, .5, 7.5, 1, 1, 1, 2, 7.5, 2.5, 1.5, .75};
    folder.write("x.npy", npy_file("<f4", "(1, 4, 3)", raw_bytes(xyz)));
  }

  static std::string cube(const std::string& bconds = "p p p") {
    return "<simulationcell><parameter name='lattice'>8 0 0 0 8 0 0 0 8</parameter>"
           "<parameter name='bconds'>" +
           bconds + "</parameter></simulationcell>\n";
  }

  static std::string correlation(const std::string& species, const std::string& parameters) {
    return fmt::format(
        "<correlation {} size='4' rcut='3.5'><coefficients>{}</coefficients>"
        "</correlation>\n",
        species, parameters);
  }

  static std::string one_body(const std::string& correlations) {
    return "<jastrow type='One-Body' function='Bspline' source='ion0'>" + correlations +
           "</jastrow>";
  }

  static std::string two_body(const std::string& correlations) {
    return "<jastrow type='Two-Body' function='Bspline'>" + correlations + "</jastrow>";
  }

  static std::string wavefunction(const std::string& factors) {
    return "<wavefunction name='psi0' target='e'>" + factors + "</wavefunction>\n";
  }

  // Runs one walker of the four electrons.
  Ran run(const std::string& op, const std::string& elements, const std::string& more = "") const {
    folder.write("in.xml", "<simulation>\n" + elements + "</simulation>\n");
    return run_config(folder,
                      fmt::format("benchmarks: [{{op: spline/{}, inputs: {{electrons: x.npy}},"
                                  " params: {{system: in.xml, walkers: 1{}}}}}]",
                                  op, more),
                      {"--device", "host", "--check-only", "--dump", "."});
  }

  void expect_sum(const Ran& ran, double expected) const {
    BOOST_TEST_REQUIRE(exits_with(ran, 0));
    const auto dump = folder / ran.only_case("host")["dump"];
    const float sum = npy_elements<float>(contents_of(dump / "out.sum.npy")).at(0);
    BOOST_TEST(std::abs(sum - expected) < 1e-6, sum << " is not " << expected);
  }

  static void expect_refusal(const Ran& ran, const std::string& cause) {
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.out + ran.err, cause));
  }

  static std::string record_of(const Ran& ran) { return ran.only_case("host").dump(); }

  static constexpr double pair_sum = 0.3690075420870592;

  Folder folder;
  std::string electrons =
      "<particleset name='e'><group name='u' size='2'/><group name='d' size='2'/></particleset>\n";
  std::string ions = R"(<particleset name='ion0'>
    <group name='A' size='1'><attrib name='position'>1 1 1</attrib></group>
    <group name='B' size='1'><attrib name='position'>3 2 1</attrib></group></particleset>)";
  std::string uu = correlation("speciesA='u' speciesB='u'", "0.3 0.2 0.1 0.05");
  std::string ud = correlation("speciesA='u' speciesB='d'", "0.5 0.3 0.15 0.06");
  std::string a = correlation("elementType='A'", "-0.4 -0.3 -0.2 -0.1");
  std::string b = correlation("elementType='B'", "-0.7 -0.4 -0.2 -0.05");
  std::string pairs = wavefunction(two_body(uu + ud));
  std::string pade = "<jastrow name='J2' type='Two-Body' function='pade'><correlation/></jastrow>";
};

BOOST_FIXTURE_TEST_SUITE(inputs, QmcpackInputs)

BOOST_AUTO_TEST_CASE(a_plain_input_gives_its_sum_and_no_note) {
  const Ran ran = run("two_body_sum", cube() + electrons + ions + pairs);
  expect_sum(ran, pair_sum);
  BOOST_TEST(!contains(record_of(ran), "left out"));
  BOOST_TEST(!contains(record_of(ran), "Warning"));
}

BOOST_AUTO_TEST_CASE(included_files_stand_in_for_their_elements) {
  folder.write("parts/cell.xml", "<qmcsystem>" + cube() + "</qmcsystem>");
  folder.write("parts/particles.xml",
               "<qmcsystem><include href='parts/cell.xml'/>" + electrons + "</qmcsystem>");
  folder.write("parts/wf.xml", "<qmcsystem>" + pairs + "</qmcsystem>");
  const std::string both = "<include href='parts/particles.xml'/><include href='parts/wf.xml'/>";
  expect_sum(run("two_body_sum", both), pair_sum);
  expect_sum(run("two_body_sum", cube() + both), pair_sum);
  expect_sum(run("two_body_sum", "<include href='parts/cell.xml'/>" + electrons + pairs), pair_sum);
  expect_refusal(run("two_body_sum", cube("n n n") + both),
                 "cell.xml:1: <simulationcell>: it differs");
}

BOOST_AUTO_TEST_CASE(a_bad_include_is_refused_with_its_file_and_cause) {
  folder.write("loop.xml", "<a><include href='./in.xml'/></a>");
  folder.write("cut.xml", "<a>\n<b>");
  folder.write("empty.xml", "");
  folder.write("lfs.xml", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
  std::filesystem::resize_file(folder.write("huge.xml", "<a/>"), std::uintmax_t{1} << 32);
  for (int k = 0; k < 20; ++k) {
    folder.write(fmt::format("deep{}.xml", k), fmt::format("<include href='deep{}.xml'/>", k + 1));
    const std::string next = k < 10 ? fmt::format("<include href='wide{}.xml'/>", k + 1) : "";
    folder.write(fmt::format("wide{}.xml", k), fmt::format("<a>{0}{0}{0}{0}{0}</a>", next));
  }
  const std::vector<std::pair<std::string, std::string>> faults{
      {"none.xml", "in.xml:2: <include>: there is no file"},
      {".", "there is no file"},
      {"", "it has no href"},
      {"loop.xml", "loop.xml:1: <include>: ./in.xml includes itself"},
      {"cut.xml", "cut.xml:2: not well-formed XML"},
      {"empty.xml", "empty.xml: it is empty"},
      {"lfs.xml", "lfs.xml: this is a Git LFS pointer"},
      {"huge.xml", "huge.xml: with this file, the XML input exceeds the limit"},
      {"deep0.xml", "nested more than 16 deep"},
      {"wide0.xml", "more than 256 files"}};
  for (const auto& [href, cause] : faults) {
    expect_refusal(run("two_body_sum", "<include href='" + href + "'/>" + electrons + pairs),
                   cause);
  }
}

BOOST_AUTO_TEST_CASE(overridden_coefficients_are_refused_with_a_cure_that_works) {
  const std::string element = "<override_variational_parameters href='in.vp.h5'/>";
  std::string text = cube() + electrons + wavefunction(element + two_body(uu + ud));
  expect_refusal(run("two_body_sum", text), "in.vp.h5, which is not read here. Copy its");
  boost::replace_all(text, element, "");
  expect_sum(run("two_body_sum", text), pair_sum);
}

BOOST_AUTO_TEST_CASE(an_optimised_file_takes_its_particles_from_the_input) {
  folder.write("first.xml", "<a>" + cube() + electrons + wavefunction(pade) + "</a>");
  expect_refusal(run("two_body_sum", pairs), "give that as particles");
  expect_sum(run("two_body_sum", pairs, ", particles: first.xml"), pair_sum);
}

BOOST_AUTO_TEST_CASE(rs_gives_the_cube_of_an_electron_gas) {
  const std::string cell =
      "<simulationcell><parameter name='rs' condition='4'>3.0</parameter></simulationcell>";
  expect_sum(run("two_body_sum", cell + electrons + pairs), 0.4867922795004984);
}

BOOST_AUTO_TEST_CASE(a_slab_has_no_images_along_its_third_vector) {
  expect_sum(run("two_body_sum", cube("p p n") + electrons + pairs), 0.18084127816643267);
}

// The four electrons have no neighbour across the cell's second vector.
BOOST_AUTO_TEST_CASE(a_wire_has_images_along_its_first_vector_alone) {
  std::string cell = cube("p n n");
  expect_sum(run("two_body_sum", cell + electrons + pairs), 0.18084127816643267);
  boost::replace_all(cell, "8 0 0 0 8 0", "0 8 0 8 0 0");
  const Ran open = run("two_body_sum", electrons + pairs);
  const auto file = folder / open.only_case("host")["dump"] / "out.sum.npy";
  const float open_sum = npy_elements<float>(contents_of(file)).at(0);
  expect_sum(run("two_body_sum", cell + electrons + pairs), open_sum);
}

BOOST_AUTO_TEST_CASE(several_one_body_factors_add_up) {
  const double sum = -1.2029984737935087;
  const std::string particles = cube() + electrons + ions;
  const std::string split = one_body(a) + one_body(b);
  expect_sum(run("one_body_sum", particles + wavefunction(split)), sum);
  expect_sum(run("one_body_sum", particles + wavefunction(split + one_body(a + b))), 2 * sum);
}

BOOST_AUTO_TEST_CASE(the_first_of_several_wavefunctions_is_used) {
  const std::string other = correlation("speciesA='u' speciesB='u'", "0.1 0.1 0.1 0.1");
  const Ran ran =
      run("two_body_sum", cube() + electrons + pairs + wavefunction(two_body(other + ud)));
  expect_sum(ran, pair_sum);
  BOOST_TEST(contains(record_of(ran), "Only the first of 2 wavefunctions"));
}

BOOST_AUTO_TEST_CASE(spinors_are_one_group) {
  const std::string set =
      "<particleset name='e' spinor='yes'><group name='u' size='4'/></particleset>";
  expect_sum(run("two_body_sum", cube() + set + wavefunction(two_body(uu))), 0.32565536840594544);
}

BOOST_AUTO_TEST_CASE(another_kind_of_factor_refuses_only_the_operations_that_need_it) {
  const std::string text = cube("n n n") + electrons + ions + wavefunction(one_body(a + b) + pade);
  const Ran ran = run("one_body_sum", text);
  expect_sum(ran, -0.8505281324393816);
  BOOST_TEST(contains(record_of(ran), "A factor is left out"));
  BOOST_TEST(contains(record_of(ran), "J2"));
  BOOST_TEST(exits_with(run("update", text), 0));
  for (const char* op : {"two_body_sum", "sweep"}) {
    expect_refusal(run(op, text), R"(<jastrow name="J2">: function "pade" is not supported)");
  }

  const std::string others = pade + "<jastrow type='eeI'/><jastrow type='kSpace'/>";
  const Ran beside =
      run("two_body_sum", cube() + electrons + wavefunction(others + two_body(uu + ud)));
  expect_sum(beside, pair_sum);
  for (const char* kind : {"pade", "eeI", "kSpace"}) BOOST_TEST(contains(record_of(beside), kind));
}

BOOST_AUTO_TEST_CASE(an_unoptimised_functor_gives_a_warning) {
  const std::string zeros = wavefunction(one_body(correlation("elementType='A'", "0 0 0 0")));
  for (const char* op : {"one_body_grad_lapl", "one_body_sum", "one_body_nl_ratio", "sweep"}) {
    const Ran ran = run(op, cube() + electrons + ions + zeros);
    BOOST_TEST_REQUIRE(exits_with(ran, 0));
    BOOST_TEST(contains(record_of(ran), "every expected value of the factor is zero"), op);
    BOOST_TEST(contains(ran.out + ran.err, "every expected value of the factor is zero"), op);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
