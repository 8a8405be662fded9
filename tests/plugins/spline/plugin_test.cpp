#include <boost/algorithm/string/replace.hpp>

#include "references/spline/sweep.hpp"
#include "tests/plugins/spline/known_file.hpp"
#include "tests/support/edges.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/npy_file.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(plugin)

void write_floats(const Folder& folder, const std::string& name, const std::string& shape,
                  const std::vector<float>& values) {
  folder.write(name, npy_file("<f4", shape, raw_bytes(values)));
}

void write_walker(const Folder& folder, const std::string& name, const Points& points) {
  std::vector<float> xyz;
  for (const Point& point : points) xyz.insert(xyz.end(), point.begin(), point.end());
  write_floats(folder, name, fmt::format("(1, {}, 3)", points.size()), xyz);
}

std::string every_operation_on(const std::string& file, const std::string& more = "") {
  std::string config = "benchmarks:\n";
  const auto add = [&](const std::string& op) {
    config += fmt::format("- {{op: spline/{}, params: {{system: '{}', walkers: 2{}}}}}\n", op, file,
                          more + (op.ends_with("nl_ratio") ? ", jobs: 100" : ""));
  };
  for (const char* op : {"sum", "ratio", "ratio_grad", "grad", "grad_lapl", "nl_ratio", "derivs"}) {
    for (const std::string body : {"one_body_", "two_body_"}) add(body + op);
  }
  add("update");
  add("sweep");
  return config;
}

Ran run_faults(const Folder& folder, const std::string& benchmark) {
  return run_config(
      folder,
      fmt::format("plugins: ['{}']\nbenchmarks: [{}]", test_plugin("spline_faults"), benchmark),
      {"--device", "host", "--check-only", "--dump", "."});
}

TEST_ON_EACH_DEVICE(every_edge_case_passes) { expect_edges_pass("spline", device); }

BOOST_AUTO_TEST_CASE(another_plugin_finds_the_whole_system_in_the_constant_inputs) {
  const Folder folder;
  folder.write("mine.xml", known_file());
  const std::string entries = "variants: rival, params: {system: mine.xml, walkers: 1}";
  const Arguments options{"--plugin", test_plugin("spline_rival"), "--check-only"};
  const Ran ran = run_config(
      folder,
      fmt::format(
          "benchmarks: [{{op: spline/two_body_sum, {0}}}, {{op: spline/one_body_sum, {0}}}]",
          entries),
      options);
  BOOST_TEST(ran.results["summary"]["passed"] == 2, ran.out);
  folder.write("spins.npy", npy_file("<i4", "(1,)", raw_bytes(std::vector{1})));
  const Ran replaced =
      run_config(folder, "benchmarks: [{op: spline/two_body_sum, inputs: {spins: spins.npy}}]");
  BOOST_TEST(contains(replaced.err, R"("spins" describes the system, and cannot be replaced)"));
}

// Unlike the synthetic crystal's, this file's functors differ in cutoff and size.
TEST_ON_EACH_DEVICE(every_operation_passes_on_a_file) {
  const Folder folder;
  folder.write("known.xml", known_file());
  const std::string config = every_operation_on("known.xml", ", supercell: [1x1x1, 2x3x2]");
  BOOST_TEST(exits_with(run_config(folder, config, {"--device", device, "--check-only"}), 0));
}

// The periodic vectors lie along no axis, and the cutoffs need the second nearest images.
TEST_ON_EACH_DEVICE(every_operation_passes_on_a_slab_and_a_wire) {
  const Folder folder;
  const std::string tilted =
      boost::replace_all_copy(known_file(), "6 0 0  3 5 0  2 2 5", "4 4 2  5 0 -3  -1 3 -5");
  folder.write("slab.xml", boost::replace_all_copy(tilted, "p p p", "p p n"));
  folder.write("wire.xml", boost::replace_all_copy(tilted, "p p p", "p n n"));
  for (const auto& [file, copies] : {std::pair{"slab.xml", "3x2x1"}, {"wire.xml", "4x1x1"}}) {
    const std::string more = fmt::format(", supercell: [1x1x1, {}]", copies);
    const std::string binned = fmt::format(
        "- {{op: spline/sweep, variants: tuned, knobs: {{bins_from: 0}},"
        " params: {{system: {}, walkers: 2, step: [0.5, 30]{}}}}}",
        file, more);
    const std::string masked = fmt::format(
        "\n- {{op: spline/two_body_grad_lapl, variants: tuned, knobs: {{masks: 2}},"
        " params: {{system: {}, walkers: 2{}}}}}",
        file, more);
    const std::string config = every_operation_on(file, more).append(binned).append(masked);
    BOOST_TEST(exits_with(run_config(folder, config, {"--device", device, "--check-only"}), 0));
  }
}

BOOST_AUTO_TEST_CASE(every_operation_passes_on_the_samples_of_qmcpack, NEEDS_DATA) {
  for (const char* name : {"spline/NiO-fcc-S4-dmc.xml", "spline/C60-dmc.xml"}) {
    BOOST_TEST(exits_with(run_config(every_operation_on(data_file(name)), {"--check-only"}), 0));
  }
}

TEST_ON_EACH_DEVICE(a_users_electrons_give_the_known_sum) {
  const Folder folder;
  folder.write("known.xml", known_file());
  write_walker(folder, "x.npy", scattered_in(known_lattice, 41));
  const Ran ran = run_config(folder,
                             "benchmarks: [{op: spline/two_body_sum, inputs: {electrons: x.npy},"
                             " params: {system: known.xml, walkers: 1}}]",
                             {"--device", device, "--check-only", "--dump", "."});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  for (const auto& record : ran.results["cases"]) {
    const auto sum = npy_elements<float>(contents_of(folder / record["dump"] / "out.sum.npy"));
    TEST_NEAR(sum.at(0), 19.0582625179, 2e-5);
  }
}

BOOST_AUTO_TEST_CASE(a_lost_pair_a_wrong_spin_functor_and_a_missed_image_each_fail) {
  const Ran ran = run_faults(Folder{}, "{op: spline_faults/grad_lapl, params: {walkers: 1}}");
  BOOST_TEST(ran.only_case("right")["status"] == "passed");
  for (const char* fault : {"lost_pair", "wrong_spin", "missed_image"}) {
    BOOST_TEST(ran.only_case(fault)["status"] == "failed", fault);
  }
  const Ran large = run_faults(Folder{},
                               "{op: spline_faults/grad_lapl, variants: [right, lost_pair],"
                               " input_sets: [], params: {walkers: 1, electrons: 1536}}");
  BOOST_TEST(large.only_case("right")["status"] == "passed");
  BOOST_TEST(large.only_case("lost_pair")["status"] == "failed");
}

// Each problem alone must tell, on its declared inputs.
BOOST_AUTO_TEST_CASE(sixteen_bit_terms_fail_in_every_operation) {
  std::string entries = "{op: spline_faults/eval_vgl, params: {radii: 100}}";
  const auto add = [&](const std::string& op, const char* params, const char* narrow) {
    entries += fmt::format(
        ", {{op: spline_faults/{}, params: {{{}}}, variants: [float, {}], input_sets: []}}", op,
        params, narrow);
  };
  for (const std::string body : {"two_body_", "one_body_"}) {
    for (const char* op : {"sum", "ratio", "grad"}) add(body + op, "walkers: 8", "half, bfloat16");
    for (const char* op : {"grad_lapl", "derivs"}) add(body + op, "walkers: 1", "half, bfloat16");
    add(body + "nl_ratio", "walkers: 1, jobs: 4", "half, bfloat16");
  }
  add("sweep", "walkers: 1", "half, bfloat16");
  add("two_body_sum", "walkers: 6, electrons: 768", "bfloat16");
  const Ran ran = run_faults(Folder{}, entries);
  BOOST_TEST_REQUIRE(ran.results["cases"].size() == 14 * 3 + 2);
  for (const auto& record : ran.results["cases"]) {
    BOOST_TEST(record["status"] == (record["variant"] == "float" ? "passed" : "failed"),
               record["id"]);
  }
}

BOOST_AUTO_TEST_CASE(a_kernel_that_loses_the_digits_of_distant_positions_fails_by_default) {
  const std::string entry =
      "{op: spline_faults/grad_lapl, variants: unwrapped, params: {walkers: 1}";
  BOOST_TEST(run_faults(Folder{}, entry + "}").only_case()["status"] == "failed");
  BOOST_TEST(run_faults(Folder{}, entry + ", input_sets: []}").only_case()["status"] == "passed");
}

// A sweep of this many moves is likely to have a borderline one, unless the generator avoids them.
BOOST_AUTO_TEST_CASE(every_element_is_checked_by_default) {
  const Ran ran = run_config(R"(benchmarks:
  - {op: spline/sweep, params: {walkers: 40}, input_sets: []}
  - {op: spline/one_body_grad_lapl, params: {walkers: 4, electrons: 12288}, input_sets: []})",
                             {"--device", "host", "--check-only"});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  BOOST_TEST(ran.only_case("sweep")["accuracy"]["checked"] == 40 * 192 * 8);
  BOOST_TEST(ran.only_case("grad_lapl")["accuracy"]["checked"] == 4 * 12288 * 4);
}

BOOST_AUTO_TEST_CASE(a_borderline_move_neither_fails_a_right_sweep_nor_hides_a_wrong_one) {
  const Points electrons = scattered_in(known_lattice, 41);
  const Points proposals = scattered_in(known_lattice, 41, {17, 19, 23});
  const exact::Walker walker{known_system(), Body::both, electrons};
  std::vector<float> uniforms(41, 1e-4f);
  uniforms[0] = static_cast<float>(std::exp(-2 * ratio_grad(walker, 0, proposals[0])[0].value));
  const Folder folder;
  folder.write("known.xml", known_file());
  write_walker(folder, "x.npy", electrons);
  write_walker(folder, "y.npy", proposals);
  write_floats(folder, "u.npy", "(1, 41)", uniforms);
  const Ran ran = run_faults(folder,
                             "{op: spline_faults/sweep, params: {system: known.xml, walkers: 1},"
                             " inputs: {electrons: x.npy, proposals: y.npy, uniforms: u.npy}}");
  for (const auto& [name, decision] : {std::pair{"eager", 1}, {"shy", 0}}) {
    const auto& record = ran.only_case(name);
    BOOST_TEST_REQUIRE(record["status"] == "passed", record["reason"]);
    BOOST_TEST(record["metrics"]["borderline_moves"] == 1);
    const std::string accepted = contents_of(folder / record["dump"] / "out.accepted.npy");
    BOOST_TEST(npy_elements<int>(accepted).at(0) == decision);
  }
  BOOST_TEST(contains(ran.only_case("reverses")["reason"], "move 40: the decision"));
  BOOST_TEST(contains(ran.only_case("forgets")["reason"], "ratio_grad["));
}

BOOST_AUTO_TEST_CASE(a_sample_of_walkers_is_reported) {
  const Ran ran = run_config(
      "benchmarks: [{op: spline/two_body_sum, params: {electrons: 20, checked_walkers: 5}}]",
      {"--device", "host", "--check-only"});
  BOOST_TEST(ran.only_case()["metrics"]["walkers_checked"] == 5);
  BOOST_TEST(ran.only_case()["accuracy"]["checked"] == 5);
  BOOST_TEST(ran.only_case()["accuracy"]["total"] == 16);
}

// The reference holds about 600 of these walkers at a time.
BOOST_AUTO_TEST_CASE(no_element_is_lost_between_batches_of_walkers) {
  const Ran ran = run_config(R"(benchmarks:
  - op: spline/two_body_grad_lapl
    params: &sizes {electrons: 3, walkers: 5000, checked_walkers: 4999}
  - op: spline/two_body_nl_ratio
    params: {<<: *sizes, points: 2}
  - op: spline/one_body_nl_ratio
    params: {<<: *sizes, checked_walkers: 5000, points: 2, jobs: 7000})",
                             {"--device", "host", "--check-only"});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  BOOST_TEST(ran.only_case("grad_lapl")["accuracy"]["checked"] == 4999 * 3 * 4);
  BOOST_TEST(ran.only_case("two_body_nl")["accuracy"]["checked"] == 4999 * 3 * 2);
  BOOST_TEST(ran.only_case("one_body_nl")["accuracy"]["checked"] == 7000 * 2);
}

BOOST_AUTO_TEST_CASE(bad_input_exits_with_2_and_its_cause) {
  const Folder folder;
  folder.write("known.xml", known_file());
  folder.write("cut.xml", known_file().substr(0, 300));
  write_walker(folder, "same.npy", {{1, 2, 3}, {1, 2, 3}});
  write_walker(folder, "nan.npy", {{1, 2, 3}, {1, NAN, 3}});
  folder.write("jobs.npy", npy_file("<i4", "(1, 2)", raw_bytes(std::vector{0, 192})));
  const std::string pair = "params: {walkers: 1, electrons: 2}, inputs: {electrons: ";
  const std::vector<std::pair<std::string, std::string>> faults{
      {"sum, params: {system: cut.xml}", "not well-formed XML"},
      {"sum, params: {system: known.xml, electrons: 40}", "gives 41 electrons, not 40"},
      {"sum, params: {system: known.xml, cell: open}", "cannot go with system"},
      {"sum, params: {particles: known.xml}", "needs system"},
      {"sum, params: {supercell: 2x2x2}", "tiles the file"},
      {"sum, params: {electrons: 4, up: 5}", "up exceeds"},
      {"sum, " + pair + "nan.npy}", "element 4 of the input \"electrons\" is nan"},
      {"grad_lapl, " + pair + "same.npy}", "exactly on another particle"},
      {"nl_ratio, params: {jobs: 1}, inputs: {jobs: jobs.npy}", "electron 192"}};
  for (const auto& [entry, cause] : faults) {
    const Ran ran = run_config(folder, "benchmarks: [{op: spline/two_body_" + entry + "}]",
                               {"--device", "host"});
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.out + ran.err, cause));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
