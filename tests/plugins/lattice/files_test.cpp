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
void expect_flux(const Ran& ran, int bits, const Flux& flux = {}) {
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  const auto& result = ran.only_case();
  BOOST_TEST(result["params"]["dims"] == flux.dims());
  BOOST_TEST(result["params"]["colors"] == flux.colors);
  const double plaquette = result["metrics"]["plaquette_in"];
  BOOST_TEST(std::abs(plaquette - flux.plaquette()) < (bits == 32 ? 0x8p-24 : 1e-13));
  BOOST_TEST(result["metrics"]["unitarity_in"] < (bits == 32 ? 0x8p-24 : 1e-14));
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
  expect_flux(convert(nersc_file({}, {.colors = 4})), 64, {.colors = 4});
}

BOOST_AUTO_TEST_CASE(hirep_files_of_every_style_give_the_known_plaquette) {
  for (const int colors : {2, 3, 4}) expect_flux(convert(hirep_file({colors})), 64, {colors});
  expect_flux(convert(hirep_file({2}, true)), 64, {2});
  expect_flux(convert(hirep_file({2}, true, true), "quaternions: true"), 64, {2});
}

BOOST_AUTO_TEST_CASE(milc_files_of_both_byte_orders_give_the_known_plaquette) {
  for (const bool big_endian : {true, false}) expect_flux(convert(milc_file(big_endian)), 32);
}

BOOST_AUTO_TEST_CASE(an_openqcd_file_gives_the_known_plaquette) {
  expect_flux(convert(openqcd_file()), 64, even_flux);
}

BOOST_AUTO_TEST_CASE(ildg_and_scidac_files_of_every_style_give_the_known_plaquette) {
  expect_flux(convert(lime_file()), 64);
  expect_flux(convert(lime_file({.two_rows = true})), 64);
  expect_flux(convert(lime_file({.bits = 32, .with_checksum = false}, {5})), 32, {5});
  expect_flux(convert(lime_file({Description::scidac, 32})), 32);
  expect_flux(convert(lime_file({Description::scidac, 64}, {2})), 64, {2});
}

BOOST_AUTO_TEST_CASE(the_length_of_bare_links_gives_their_n_and_precision) {
  for (const auto& [colors, bits] : {std::pair{2, 64}, {3, 32}, {4, 64}, {4, 32}}) {
    const std::string bare = lime_file({Description::none, bits, false}, {colors});
    expect_flux(convert(bare, "dims: 3x4x5x6"), bits, {colors});
    expect_flux(convert(bare, "dims: 3x4x5x6, colors: " + std::to_string(colors)), bits, {colors});
  }
}

BOOST_AUTO_TEST_CASE(open_boundaries_keep_their_zero_links) {
  const Flux open{.is_open = true, .extents = even_flux.extents};
  expect_flux(convert(hirep_file(open)), 64, open);
  expect_flux(convert(openqcd_file(open)), 64, open);
  expect_flux(convert(openqcd_file(open), "reunitarise: true"), 64, open);
  expect_flux(convert(lime_file({.with_checksum = false}, open)), 64, open);
}

BOOST_AUTO_TEST_CASE(a_flaw_in_what_is_not_needed_refuses_nothing) {
  const std::string whole = lime_file();
  const std::string bare = lime_file({Description::none});
  const std::string name = lime_record("ildg-data-lfn", "lfn://some/where");
  for (const std::string& flawed :
       {replaced(whole, "/ildg\">", "/ildg >"), replaced(whole, "</ildgFormat>", "</ildg_ormat "),
        lime_record("scidac-private-record-xml", "<a><colors>0</colors><datacount>1<") + whole,
        lime_record("ildg-format",
                    "<!-- <lx>9</lx> --><i:lx>3</i:lx><ly a='b'>4</ly><lz>5</lz><lt>6</lt>") +
            bare,
        whole + "\n", whole + name.substr(0, 99), whole + name.substr(0, name.size() - 9)}) {
    expect_flux(convert(flawed), 64);
  }
  expect_flux(convert(lime_record("ildg-format", "<lx>?") + bare, "dims: 3x4x5x6"), 64);
}

BOOST_AUTO_TEST_CASE(a_cut_file_exits_2_wherever_it_is_cut) {
  for (const std::string& whole : {nersc_file(), hirep_file(), milc_file(), openqcd_file(),
                                   lime_file(), lime_file({Description::scidac})}) {
    for (const std::size_t kept : {std::size_t{20}, whole.size() / 3, whole.size() - 9}) {
      expect_refused(convert(whole.substr(0, kept)), "cut short");
    }
  }
}

BOOST_AUTO_TEST_CASE(a_damaged_file_exits_2_with_the_cause) {
  expect_refused(convert(with_a_flipped_bit(nersc_file())), "stores the checksum");
  expect_refused(convert(with_a_flipped_bit(lime_file())), "stores the checksums");
  expect_refused(convert(with_a_flipped_bit(milc_file())), "stores the checksums");
  expect_refused(convert(with_a_flipped_bit(openqcd_file())), "stores the plaquette");
  expect_refused(convert(with_a_flipped_bit(hirep_file({.is_open = true}))),
                 "stores the plaquette");
  expect_refused(convert(replaced(lime_file(), "<suma>", "<sum?>")), "<suma> in scidac-checksum");
  expect_refused(convert(milc_file().replace(87, 1, "\1")), "natural order");
  expect_refused(convert(openqcd_file().replace(0, 1, "\7")), "extents are even");
  expect_refused(convert(with_a_flipped_bit(hirep_file())), "stores the plaquette");
  expect_refused(convert(replaced(nersc_file(), "= 0.88", "= 0.87")), "stores the plaquette");
  expect_refused(convert(replaced(nersc_file(), "_4 = 6", "_4 = six")), "DIMENSION_4");
  expect_refused(convert(replaced(nersc_file(), "_4 = 6", "_4 = 99999999999")), "are impossible");
  expect_refused(convert(nersc_file() + "more"), "is too long");
  expect_refused(convert(""), "is empty");
  expect_refused(convert("version https://git-lfs.github.com/spec/v1\nsize 9\n"),
                 "Git LFS pointer");
  expect_refused(convert(std::string(999, 'x')), "is not a NERSC, MILC, ILDG, SciDAC, HiRep or");
}

BOOST_AUTO_TEST_CASE(a_header_that_claims_hundreds_of_gigabytes_is_held_to_the_files_length) {
  for (const std::string& claim : {milc_file().replace(5, 1, "\x7f"),
                                   openqcd_file().replace(1, 1, "\x7f").replace(5, 1, "\x7f"),
                                   lime_file().replace(8, 1, "\x7f")}) {
    expect_refused(convert(claim), "is cut short");
  }
}

BOOST_AUTO_TEST_CASE(a_lime_file_of_something_else_is_named_as_such) {
  const std::string scidac = lime_file({Description::scidac});
  expect_refused(convert(replaced(scidac, "<datacount>4", "<datacount>1")), "is not a gauge field");
  expect_refused(convert(replaced(lime_file(), "su3gauge", "u1phase ")), R"(field "u1phase")");
  expect_refused(convert(replaced(lime_file(), "su3gauge", "su9gauge")), "holds SU(9) links");
  expect_refused(convert(scidac + scidac), "more than one field");
  expect_refused(convert(lime_record("scidac-sitelist", "") + scidac), "in several files");
}

BOOST_AUTO_TEST_CASE(parameters_may_not_contradict_the_file) {
  expect_refused(convert(hirep_file(), "dims: 6x5x4x3"), "holds a 3x4x5x6 lattice");
  expect_refused(convert(hirep_file(), "colors: 2"), "holds SU(3) links");
  const std::string bare = lime_file({Description::none, 64, false});
  expect_refused(convert(bare), R"(Give it in "dims")");
  expect_refused(convert(bare, "dims: 3x4x5x7"), "fit no SU(N) field of 3x4x5x7 sites");
  expect_refused(convert(bare, "dims: 3x4x5x6, colors: 2"), "fit no SU(2) field");
  expect_refused(convert(bare, "dims: 3x4x5x3"), "is not an SU(6) field of 3x4x5x3 sites");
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

BOOST_AUTO_TEST_CASE(milcs_sample_gives_one_plaquette_in_its_own_format_and_scidacs, NEEDS_DATA) {
  for (const auto& [name, sums] : {std::pair{"lattice/lat.sample.l4448", "13f3b413 161f7dde"},
                                   {"lattice/lat.sample.l4448.scidac", "1c5a6cb5 5dea327a"}}) {
    const std::string whole = contents_of(data_file(name));
    const Ran ran = convert(whole);
    BOOST_TEST_REQUIRE(exits_with(ran, 0));
    BOOST_TEST(ran.only_case()["params"]["dims"] == "4x4x4x8");
    const double plaquette = ran.only_case()["metrics"]["plaquette_in"];
    BOOST_TEST(std::abs(plaquette - 0.569055724369) < 1e-11);
    expect_refused(convert(with_a_flipped_bit(whole)), sums);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
