// Seeded properties of the parsers of configs and of the plugins' files: random content, spelled in
// random ways, reads back as it was written, and damage is refused or changes nothing.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <random>
#include <set>

#include "gpuharness/error.hpp"
#include "harness/config/combinations.hpp"
#include "plugins/cert/io/mesh.hpp"
#include "plugins/hmc/io/number_file.hpp"
#include "plugins/lattice/io/link_reader.hpp"
#include "plugins/spline/io/qmcpack.hpp"
#include "tests/plugins/lattice/gauge_files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(properties)

struct Writer {
  static constexpr int trials = 100;

  std::size_t below(std::size_t count) { return random() % count; }
  std::string one_of(const std::vector<std::string>& texts) { return texts[below(texts.size())]; }

  // A multiple of 1/8, which every type and every spelling holds exactly.
  double number() { return static_cast<double>(below(1601)) / 8 - 100; }
  std::string spelled(double value) {
    return fmt::format(fmt::runtime(one_of({"{}", "{:.3f}", "{:+.4f}", "{:.6e}", "{:.7E}"})),
                       value) +
           one_of({" ", "\t", "   "});
  }

  // As some editor may have saved it.
  std::filesystem::path save(const std::string& name, const std::vector<std::string>& lines) {
    const std::string newline = one_of({"\n", "\r\n"});
    const std::string text =
        fmt::format("{}{}", one_of({"", "\xef\xbb\xbf"}), fmt::join(lines, newline));
    return folder.write(name, text + one_of({"", newline, newline + newline}));
  }

  std::mt19937_64 random{2024};
  Folder folder;
};

BOOST_FIXTURE_TEST_CASE(a_config_multiplies_out_the_lists_that_it_holds, Writer) {
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<std::string> lines{"benchmarks:  # all", "- op: a/b", "  params:"};
    std::size_t product = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      std::vector<std::string> values(1 + below(4));
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = fmt::format("{0}{1}{0}", one_of({"", "'", "\""}), i);
      }
      product *= values.size();
      const bool is_flow = below(2) == 0;
      lines.push_back(fmt::format("    p{}: {}", axis,
                                  is_flow ? fmt::format("[{}]", fmt::join(values, ", ")) : ""));
      for (const std::string& value : values) lines.push_back(is_flow ? "" : "      - " + value);
    }
    std::set<std::string> seen;
    for (auto& it :
         combinations_of(gpuharness::read_configs({save("c.yaml", lines)}).benchmarks.at(0))) {
      seen.insert(it.params["p0"].text + it.params["p1"].text + it.params["p2"].text);
    }
    BOOST_TEST(seen.size() == product);
    BOOST_TEST(*seen.begin() == "000");
  }
}

BOOST_FIXTURE_TEST_CASE(a_number_file_gives_its_numbers_and_misses_a_lost_row, Writer) {
  for (int trial = 0; trial < trials; ++trial) {
    const std::size_t columns = 1 + below(4);
    std::vector<std::string> lines(2 + below(5));
    std::vector<float> written;
    for (std::string& line : lines) {
      for (std::size_t i = 0; i < columns; ++i) line += spelled(written.emplace_back(number()));
    }
    const auto read = [&, rows = lines.size()] {
      return hmc::NumberFile{save("n.txt", lines), rows, columns, "as written"}.reals();
    };
    BOOST_TEST(read() == written);
    lines.pop_back();
    BOOST_TEST(contains(refusal<gh::BadInput>(read), "n.txt"));
  }
}

BOOST_FIXTURE_TEST_CASE(stl_and_obj_give_the_corners_that_were_written, Writer) {
  using Corner = references::cert::Vector;
  for (int trial = 0; trial < trials; ++trial) {
    // Opposite triangles, so that the bounding box is centred already.
    std::vector<Corner> corners(3 * (1 + below(5)));
    for (Corner& corner : corners) corner = {number(), number(), number()};
    for (const Corner& it : std::vector{corners}) corners.push_back({-it[0], -it[1], -it[2]});

    std::vector<std::string> stl{"solid s"};
    std::vector<std::string> obj{"# a comment"};
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const std::string place =
          spelled(corners[i][0]) + spelled(corners[i][1]) + spelled(corners[i][2]);
      if (i % 3 == 0) stl.insert(stl.end(), {"facet normal 0 0 0", " outer loop"});
      stl.push_back("  vertex " + place);
      obj.push_back("v " + place);
      if (i % 3 != 2) continue;
      stl.insert(stl.end(), {" endloop", "endfacet"});
      obj.push_back(one_of({"f -3 -2 -1", fmt::format("f {} {} {}", i - 1, i, i + 1)}));
    }
    stl.emplace_back("endsolid s");
    std::ranges::sort(corners);
    BOOST_CHECK(cert::read_mesh(save("m.stl", stl)).vertices == corners);
    BOOST_CHECK(cert::read_mesh(save("m.obj", obj)).vertices == corners);
    stl.resize(1 + below(stl.size() - 1));
    BOOST_TEST(
        contains(refusal<gh::BadInput>([&] { cert::read_mesh(save("m.stl", stl)); }), "m.stl"));
  }
}

BOOST_FIXTURE_TEST_CASE(a_qmcpack_file_gives_its_functor_in_any_order_of_attributes, Writer) {
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<double> parameters(4 + below(20));
    std::string list;
    for (double& parameter : parameters)
      list += spelled(parameter = number()) + one_of({"", "<!-- a -->"});
    const std::size_t electrons = 2 + below(50);
    const double cutoff = 1 + std::abs(number());
    std::vector<std::string> attributes{"speciesA='u'", "speciesB=\"u\"",
                                        "rcut='" + spelled(cutoff) + "'",
                                        one_of({"", fmt::format("size='{}'", parameters.size())})};
    std::ranges::shuffle(attributes, random);
    const auto file = save(
        "q.xml", {"<simulation><simulationcell>",
                  "<parameter name='lattice'>300 0 0 0 300 0 0 0 300</parameter>",
                  fmt::format("</simulationcell><particleset name='e'><group name='u' size='{}'/>",
                              electrons),
                  "</particleset><wavefunction><jastrow type='Two-Body' function='Bspline'>",
                  fmt::format("<correlation {}><coefficients>{}</coefficients>",
                              fmt::join(attributes, " "), list),
                  "</correlation></jastrow></wavefunction></simulation>"});
    const auto system = spline::read_qmcpack(file, {1, 1, 1}, spline::Body::two);
    BOOST_TEST(system.pairs[0].parameters == parameters);
    BOOST_TEST(system.pairs[0].cutoff == cutoff);
    BOOST_TEST(system.up == electrons);
  }
}

BOOST_FIXTURE_TEST_CASE(a_gauge_file_that_is_cut_or_has_a_flipped_bit_is_refused, Writer) {
  const auto refused = [&](const std::string& bytes) {
    return contains(refusal<gh::BadInput>([&] {
                      read_links(lattice::open_gauge_file(folder.write("links", bytes)));
                    }),
                    "links");
  };
  for (const std::string& whole : {nersc_file(), hirep_file(), milc_file(false), openqcd_file(),
                                   lime_file(), lime_file({Description::scidac, 32})}) {
    BOOST_TEST_REQUIRE(!refused(whole));
    const auto header = lattice::open_gauge_file(folder / "links");
    for (int trial = 0; trial < trials / 4; ++trial) {
      const std::size_t at = header.data_offset + below(header.data_bytes());
      BOOST_TEST(refused(whole.substr(0, at)));
      std::string flipped = whole;
      flipped[at] = static_cast<char>(flipped[at] ^ 1 << below(8));
      if (header.has_checksum()) BOOST_TEST(refused(flipped));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
