#include "tests/plugins/lattice/gauge_files.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(files)

Ran convert(const std::string& bytes, const std::string& params = "") {
  const Folder folder;
  folder.write("links", bytes);
  return run_config(
      folder, "benchmarks: [{op: lattice/assign_ud2u, params: {file: links, " + params + "}}]",
      {"--device", "host", "--check-only"});
}

// Float32 links move a plaquette by at most 4 roundings, and twice that with a rebuilt third row.
void expect_flux(const Ran& ran, int bits, int colors = 3) {
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  const auto& result = ran.only_case();
  BOOST_TEST(result["params"]["dims"] == flux_dims);
  BOOST_TEST(result["params"]["colors"] == colors);
  const double plaquette = result["metrics"]["plaquette_in"];
  BOOST_TEST(std::abs(plaquette - flux_plaquette(colors)) < (bits == 32 ? 0x8p-24 : 1e-13));
}

void expect_refused(const Ran& ran, const std::string& cause) {
  BOOST_TEST(exits_with(ran, 2));
  BOOST_TEST(contains(ran.err, "links"));
  BOOST_TEST(contains(ran.err, cause));
}

std::string with_a_flipped_bit(std::string bytes) {
  bytes[bytes.size() / 2 / 8 * 8 + 5] ^= 0x10;
  return bytes;
}

std::string replaced(std::string bytes, const std::string& from, const std::string& to) {
  return bytes.replace(bytes.find(from), from.size(), to);
}

BOOST_AUTO_TEST_CASE(nersc_files_of_every_style_give_the_known_plaquette) {
  for (const NerscStyle& style :
       {NerscStyle{}, NerscStyle{.two_rows = true, .bits = 32}, NerscStyle{.big_endian = false},
        NerscStyle{.bits = 32, .names_byte_order = false},
        NerscStyle{.bits = 32, .big_endian = false, .names_byte_order = false},
        NerscStyle{.newline = "\r\n"}}) {
    expect_flux(convert(nersc_file(style)), style.bits);
  }
}

BOOST_AUTO_TEST_CASE(hirep_files_of_every_style_give_the_known_plaquette) {
  for (const int colors : {2, 3, 4}) expect_flux(convert(hirep_file(colors)), 64, colors);
  expect_flux(convert(hirep_file(2, true)), 64, 2);
  expect_flux(convert(hirep_file(2, true, true), "quaternions: true"), 64, 2);
}

BOOST_AUTO_TEST_CASE(ildg_files_of_every_style_give_the_known_plaquette) {
  expect_flux(convert(ildg_file(64)), 64);
  expect_flux(convert(ildg_file(32, true, false)), 32);
  expect_flux(convert(ildg_file(32, false), std::string{"dims: "} + flux_dims), 32);
}

BOOST_AUTO_TEST_CASE(a_cut_file_exits_2_wherever_it_is_cut) {
  for (const std::string& whole : {nersc_file(), hirep_file(), ildg_file()}) {
    for (const std::size_t kept : {std::size_t{20}, whole.size() / 3, whole.size() - 9}) {
      expect_refused(convert(whole.substr(0, kept)), "cut short");
    }
  }
}

BOOST_AUTO_TEST_CASE(a_damaged_file_exits_2_with_the_cause) {
  expect_refused(convert(with_a_flipped_bit(nersc_file())), "stores the checksum");
  expect_refused(convert(with_a_flipped_bit(ildg_file())), "stores the checksums");
  expect_refused(convert(with_a_flipped_bit(hirep_file())), "stores the plaquette");
  expect_refused(convert(replaced(nersc_file(), "= 0.88", "= 0.87")), "stores the plaquette");
  expect_refused(convert(replaced(nersc_file(), "_4 = 6", "_4 = six")), "DIMENSION_4");
  expect_refused(convert(replaced(nersc_file(), "_4 = 6", "_4 = 99999999999")), "no lattice is");
  expect_refused(convert(nersc_file() + "more"), "is too long");
  expect_refused(convert(""), "is empty");
  expect_refused(convert(std::string(999, 'x')), "is no NERSC, ILDG or HiRep");
}

BOOST_AUTO_TEST_CASE(parameters_may_not_contradict_the_file) {
  expect_refused(convert(hirep_file(), "dims: 6x5x4x3"), "holds a 3x4x5x6 lattice");
  expect_refused(convert(hirep_file(), "colors: 2"), "holds SU(3) links");
  expect_refused(convert(ildg_file(64, false)), R"(Give it in "dims")");
}

BOOST_AUTO_TEST_CASE(milcs_configuration_gives_its_known_plaquette, NEEDS_DATA) {
  const std::string whole = contents_of(data_file("lattice/GF_555_6.1"));
  const Ran ran = convert(whole);
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  for (const char* metric : {"plaquette_in", "plaquette_out"}) {
    const double plaquette = ran.only_case()["metrics"][metric];
    BOOST_TEST(std::abs(plaquette - 0.5017457753) < 1e-9, metric << " " << plaquette);
  }
  expect_refused(convert(with_a_flipped_bit(whole)), "stores the checksum bcf2ae1f");
  expect_refused(convert(whole.substr(0, whole.size() - 1)), "is cut short");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
