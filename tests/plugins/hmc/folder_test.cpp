#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <iterator>
#include <map>
#include <sstream>

#include "tests/plugins/hmc/known_problem.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/npy_file.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(study_folder)

using Files = std::map<std::string, std::string>;

// The known problem in the original program's layout.
Files known_files() {
  const KnownProblem problem;
  const auto lines = [](const auto& values) {
    return fmt::format("{}\n", fmt::join(values, "\n"));
  };
  std::vector<int> mask(120);
  for (const std::size_t voxel : problem.data.mask) mask[voxel] = 1;
  Files files{{"mask.txt", lines(mask)},
              {"inputs/setup.txt", "120\n40\n6\n4\n3\n4\n77\n9\n16\n25\n20\n1\n"},
              {"inputs/counts.txt", "7\n7\n7\n7\n6\n6\n"},
              {"inputs/paper.txt", lines(problem.data.publication)},
              {"inputs/beta.txt", lines(problem.at.beta)},
              {"inputs/sigma.txt", lines(problem.at.sigma)},
              {"inputs/rho.txt", lines(problem.at.rho)},
              {"inputs/gamma.txt", lines(problem.at.gamma)},
              {"inputs/seed.dat", "4000000000 2 3\n"}};
  for (const auto& [voxel, study] : problem.data.foci) {
    const auto [x, y, z] = hmc::coordinates_of(voxel, problem.data.box);
    files["inputs/foci.txt"] += fmt::format("{} {} {} {}\n", x + 1, y + 1, z + 1, study + 1);
  }
  for (std::size_t i = 0; i < 6; ++i) {
    files["inputs/Z.txt"] +=
        fmt::format("{}\n", fmt::join(std::span{problem.data.z}.subspan(4 * i, 4), " "));
  }
  return files;
}

Ran run_on(const Folder& folder, const Files& files, const std::string& device = "host",
           const std::string& op = "gradient") {
  for (const auto& [name, text] : files) folder.write("my data/" + name, text);
  folder.write("alpha.npy", npy_file("<f4", "(3,)", raw_bytes(std::vector{0.8F, 1.0F, 1.2F})));
  return run_config(folder,
                    "benchmarks: [{op: hmc/" + op +
                        ", inputs: {alpha: alpha.npy}, params: "
                        "{data: my data, grid: 10x12x8, box: 5x6x4, spacing: 14}}]",
                    {"--device", device, "--check-only", "--dump", "dump"});
}

std::vector<float> dumped(const Folder& folder, const nlohmann::json& record, const char* file) {
  return npy_elements<float>(contents_of(folder / "dump" / record["dump"] / file));
}

TEST_ON_EACH_DEVICE(every_variant_gives_the_known_gradient) {
  const Folder folder;
  const KnownProblem known;
  const Ran ran = run_on(folder, known_files(), device);
  BOOST_TEST_REQUIRE(ran.results["summary"]["passed"] == (device == "cuda" ? 3 : 1));
  for (const auto& record : ran.results["cases"]) {
    const auto expect = [&](const char* file, const hmc::Reals& values) {
      const std::vector<float> found = dumped(folder, record, file);
      for (std::size_t i = 0; i < values.size(); ++i)
        BOOST_TEST(std::abs(found.at(i) - values[i]) < 1e-4);
    };
    expect("out.grad_beta.npy", known.gradient.beta);
    expect("out.grad_sigma.npy", known.gradient.sigma);
    expect("out.grad_rho.npy", known.gradient.rho);
    BOOST_TEST(std::abs(dumped(folder, record, "out.grad_gamma.npy").at(1) -
                        known.second_gamma_gradient) < 1e-5);
    BOOST_TEST(std::abs(record["metrics"]["log_posterior"].get<double>() - known.log_posterior) <
               1e-4);
  }
}

BOOST_AUTO_TEST_CASE(a_chain_takes_its_settings_from_the_folder_and_dumps_its_maps) {
  const Folder folder;
  const Ran ran = run_on(folder, known_files(), "host", "chain");
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  const auto& record = ran.only_case();
  BOOST_TEST(record["params"]["steps"] == 5);
  BOOST_TEST(dumped(folder, record, "in.mass.npy") ==
             (std::vector<float>{9, 9, 9, 20, 16, 16, 16, 25, 25, 25}));
  const std::vector<float> mean = dumped(folder, record, "out.mean.npy");
  BOOST_TEST_REQUIRE(mean.size() == 6U * 120);
  BOOST_TEST(std::abs(mean[5 * 120 + 7] - (mean[120 + 7] - mean[240 + 7])) < 1e-5);
}

BOOST_AUTO_TEST_CASE(files_as_people_save_them_give_the_same_result) {
  Files files = known_files();
  const auto clean = run_on(Folder{}, files).only_case()["metrics"];
  files["inputs/counts.txt"] = "7.0e+00 +7 7 7\n\n6.000 6";
  for (auto& [name, text] : files) {
    boost::replace_all(text, " ", " \t");
    boost::replace_all(text, "\n", " \r\n");
    text = fmt::format("\xef\xbb\xbf{}\r\n\r\n\t\n", text);
  }
  BOOST_TEST(run_on(Folder{}, files).only_case()["metrics"] == clean);
}

// The same numbers with `width` on each line. Transposed, each such column becomes a line.
std::string laid_out(const std::string& text, std::size_t width, bool is_transposed = false) {
  std::istringstream stream{text};
  const std::vector<std::string> words{std::istream_iterator<std::string>{stream}, {}};
  std::vector<std::string> lines(is_transposed ? width : words.size() / width);
  for (std::size_t i = 0; i < words.size(); ++i) {
    lines[is_transposed ? i % width : i / width] += words[i] + " ";
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

BOOST_AUTO_TEST_CASE(a_table_may_have_one_number_on_each_line_or_all_on_one) {
  const auto clean = run_on(Folder{}, known_files()).only_case()["metrics"];
  for (const bool is_one_line : {false, true}) {
    Files files = known_files();
    for (auto& [name, text] : files) text = laid_out(text, 1, is_one_line);
    BOOST_TEST(run_on(Folder{}, files).only_case()["metrics"] == clean);
  }
  Files files = known_files();
  files["mask.txt"] = laid_out(files["mask.txt"], 5);
  files["inputs/gamma.txt"] = laid_out(files["inputs/gamma.txt"], 960);
  BOOST_TEST(run_on(Folder{}, files).only_case()["metrics"] == clean);
}

// With 8 studies, each line of a transposed Z.txt could be two whole rows.
BOOST_AUTO_TEST_CASE(a_transposed_table_is_refused_by_that_name) {
  Files eight_studies = known_files();
  boost::replace_first(eight_studies["inputs/setup.txt"], "\n6\n", "\n8\n");
  eight_studies["inputs/Z.txt"] += "1 0 0.5 0.25\n0 1 0.5 0.25\n";
  eight_studies["inputs/paper.txt"] += "2\n2\n";
  eight_studies["inputs/counts.txt"] += "0\n0\n";
  BOOST_TEST_REQUIRE(exits_with(run_on(Folder{}, eight_studies), 0));
  const std::map<std::string, std::size_t> columns{
      {"inputs/Z.txt", 4}, {"inputs/foci.txt", 4}, {"inputs/gamma.txt", 960}, {"mask.txt", 5}};
  for (const auto& [name, width] : columns) {
    for (const char* newline : {"\n", "\r"}) {
      Files files = eight_studies;
      files[name] = boost::replace_all_copy(laid_out(files[name], width, true), "\n", newline);
      const Ran ran = run_on(Folder{}, files);
      BOOST_TEST(exits_with(ran, 2));
      BOOST_TEST(contains(ran.err, name + ":1: it seems to be transposed"));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_git_lfs_pointer_is_named_in_every_file) {
  for (const auto& [name, text] : known_files()) {
    Files files = known_files();
    files[name] = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    const Ran ran = run_on(Folder{}, files, "host", "chain");
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, name + ": this is a Git LFS pointer"));
  }
}

BOOST_AUTO_TEST_CASE(a_mistake_exits_2_with_its_file_and_line) {
  struct Mistake {
    std::string file;
    std::string right;
    std::string wrong;
    std::string message;
  };
  const std::vector<Mistake> mistakes{
      {"inputs/foci.txt", "2 1 1 1\n", "6 1 1 1\n",
       "foci.txt:1: the focus is outside the box: x is 6"},
      {"inputs/foci.txt", "2 1 1 1\n", "2 0 1 1\n",
       "foci.txt:1: the focus is outside the box: y is 0"},
      {"inputs/foci.txt", "2 1 1 1\n", "1 1 1 1\n", "foci.txt:1: the focus is outside the mask"},
      {"inputs/foci.txt", " 2\n", " 7\n", "foci.txt:2: the study number is 7"},
      {"inputs/foci.txt", " 2\n", "\n", "foci.txt:2: this row has 3 numbers, and needs 4"},
      {"inputs/foci.txt", "2 1 1 1\n", "", "foci.txt:39: it has 39 rows, and needs 40"},
      {"inputs/counts.txt", "6\n", "5\n",
       "counts.txt:5: the count of study 5 is 5, but foci.txt gives it 6"},
      {"inputs/paper.txt", "1\n1\n", "2\n2\n", "paper.txt:3: this publication"},
      {"inputs/Z.txt", "\n1 0", " 1 0", "Z.txt:1: this row has 8 numbers, and needs 4"},
      {"inputs/Z.txt", "0 1", "0,1", R"(Z.txt:1: "0,1" is not a finite number)"},
      {"inputs/beta.txt", "0.1", "nan", R"(beta.txt:3: "nan" is not a finite number)"},
      {"inputs/beta.txt", "0.1", "\x1b\xff", R"(beta.txt:3: "\x1b\xff" is not a finite number)"},
      {"inputs/rho.txt", "0.9", "3", "rho.txt:2: rho is 3"},
      {"inputs/sigma.txt", "0.3", "0.3\n1", "sigma.txt:4: it has 4 numbers, and needs 3"},
      {"inputs/setup.txt", "120", "425040", "setup.txt:1: the box has 425040 voxels"},
      {"inputs/setup.txt", "16", "0", "setup.txt:9: a mass must be positive"},
      {"inputs/gamma.txt", "0\n", "", "gamma.txt:2879: it has 2879 numbers, and needs 2880"},
      {"mask.txt", "1\n", "2\n", "mask.txt:2: a voxel is 2"}};
  const Files clean = known_files();
  for (const auto& [file, right, wrong, message] : mistakes) {
    Files files = clean;
    boost::replace_first(files[file], right, wrong);
    const Ran ran = run_on(Folder{}, files);
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, message));
  }
  Files files = clean;
  files.erase("inputs/Z.txt");
  BOOST_TEST(contains(run_on(Folder{}, files).err, "Z.txt: cannot read it: No such file"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
