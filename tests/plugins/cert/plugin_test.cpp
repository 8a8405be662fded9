#include <map>

#include "tests/support/edges.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/npy_file.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(plugin)

// One motion from the user's own arrays: the point (0, 1, 0) swings about x, under a lid at z =
// 9/8. Its highest is 1, in mid-motion.
struct OwnArrays {
  void set(const std::string& name, const std::string& shape, const std::vector<float>& values) {
    files[name] = npy_file("<f4", shape, raw_bytes(values));
  }

  // Eight vertices make `tuned` use its support map. All but the first are at the origin.
  void set_point(float x, float y) {
    std::vector<float> rows(24);
    rows[0] = x;
    rows[8] = y;
    set("vertices", "(3, 8)", rows);
  }

  OwnArrays() {
    set_point(0, 1);
    set("faces", "(4, 1)", {0, 0, 1, 1.125});
    for (const char* name : {"r0", "rv"}) set(name, "(3, 3, 1)", {1, 0, 0, 0, 1, 0, 0, 0, 1});
    for (const char* name : {"t0", "dt"}) set(name, "(3, 1)", {0, 0, 0});
    set("gamma", "(1,)", {2});
    set("dilate", "(1,)", {0});
  }

  Ran run(const std::string& device = "host", const std::string& more_params = "") const {
    const Folder folder;
    std::string inputs;
    for (const auto& [name, bytes] : files) {
      inputs.append(name).append(": '").append(folder.write(name + ".npy", bytes)).append("', ");
    }
    return run_config(folder,
                      "benchmarks: [{op: cert/check_cert, inputs: {" + inputs +
                          "}, params: {queries: 1, vertices: 8, faces: 1, " + more_params + "}}]",
                      {"--device", device, "--check-only"});
  }

  std::map<std::string, std::string> files;
};

void expect_answer(const OwnArrays& arrays, const std::string& device, bool is_safe) {
  const Ran ran = arrays.run(device);
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  for (const auto& record : ran.results["cases"]) {
    if (record["backend"] != device) continue;
    BOOST_TEST(record["metrics"]["safe_share"] == (is_safe ? 1 : 0), record["id"]);
  }
}

TEST_ON_EACH_DEVICE(every_edge_case_passes) { expect_edges_pass("cert", device); }

TEST_ON_EACH_DEVICE(a_swing_under_a_lid_is_safe_unless_it_touches) {
  OwnArrays arrays;
  expect_answer(arrays, device, true);
  for (const float lowered : {-0.125F, -0.25F}) {
    arrays.set("dilate", "(1,)", {lowered});
    expect_answer(arrays, device, false);
  }
}

TEST_ON_EACH_DEVICE(geometry_that_is_not_finite_is_never_safe) {
  OwnArrays far_lid;
  far_lid.set("faces", "(4, 1)", {0, 0, 1, INFINITY});
  expect_answer(far_lid, device, false);
  OwnArrays no_normal;
  no_normal.set("faces", "(4, 1)", {NAN, 0, 1, 2});
  expect_answer(no_normal, device, false);
  OwnArrays lost_point;
  lost_point.set_point(NAN, 1);
  expect_answer(lost_point, device, false);
}

TEST_ON_EACH_DEVICE(no_scale_makes_a_contact_safe) {
  for (const float scale : {1e-42F, 1e-24F, 1e-9F, 1e17F, 1e20F, 1e38F}) {
    OwnArrays arrays;
    arrays.set_point(0, scale);
    arrays.set("faces", "(4, 1)", {0, 0, 1, 0.875F * scale});
    expect_answer(arrays, device, false);
  }
  OwnArrays half_turn;
  half_turn.set("gamma", "(1,)", {1e30F});
  half_turn.set("dilate", "(1,)", {-0.25F});
  expect_answer(half_turn, device, false);
}

BOOST_AUTO_TEST_CASE(a_safe_motion_beyond_the_range_of_float_is_inconclusive) {
  OwnArrays half_turn;
  half_turn.set("gamma", "(1,)", {1e30F});
  const Ran ran = half_turn.run();
  BOOST_TEST(ran.only_case("/host/")["status"] == "inconclusive");
  BOOST_TEST(ran.only_case("/host/")["metrics"]["safe_share"] == 0);
}

BOOST_AUTO_TEST_CASE(arrays_outside_the_domain_are_refused) {
  const auto expect_refused = [](const Ran& ran, const std::string& cause) {
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.out + ran.err, cause));
  };
  OwnArrays long_normal;
  long_normal.set("faces", "(4, 1)", {0, 0, 2, 3});
  expect_refused(long_normal.run(), "faces[:, 0] has length 2");
  OwnArrays sheared;
  sheared.set("rv", "(3, 3, 1)", {1, 0, 0, 0.6F, 0.8F, 0, 0, 0, 1});
  expect_refused(sheared.run(), "rv[:, :, 0] is not a rotation");

  OwnArrays pooled;  // of 8 + 4 vertices
  pooled.files.erase("vertices");
  for (const auto& [first, count] : {std::pair{9, 4}, std::pair{-1, 4}, std::pair{8, 0}}) {
    pooled.files["body_ranges"] = npy_file("<i4", "(2, 2)", raw_bytes<int>({0, 8, first, count}));
    expect_refused(pooled.run("host", "bodies: 2"), "body_ranges[1] has");
  }
  pooled.files.erase("body_ranges");
  pooled.files["body"] = npy_file("<i4", "(1,)", raw_bytes<int>({2}));
  expect_refused(pooled.run("host", "bodies: 2"), "body[0] is 2");

  const auto with = [](const std::string& params) {
    return run_config("benchmarks: [{op: cert/check_cert, params: {" + params + "}}]");
  };
  expect_refused(with("faces: 0"), "faces");
  expect_refused(with("vertices: 0"), "vertices");
  expect_refused(with("normals: mesh"), R"(need a "mesh")");
  expect_refused(with("normals: axes, faces: 7"), "leave out");
}

BOOST_AUTO_TEST_CASE(about_half_of_each_workload_is_safe_and_only_edge_is_close) {
  const Ran ran = run_config(
      "benchmarks:\n"
      "  - &all {op: cert/check_cert, params: {queries: 1000, vertices: 12, normals: axes,"
      " workload: [step, swing, arc, edge]}}\n"
      "  - {<<: *all, op: cert/check_cert2}\n",
      {"--device", "host", "--check-only"});
  BOOST_TEST(ran.results["summary"]["passed"] == 8);
  for (const auto& record : ran.results["cases"]) {
    BOOST_TEST_CONTEXT(record["id"]) {
      const auto& metrics = record["metrics"];
      BOOST_TEST(metrics["checked"] == 1000);
      if (record["params"]["workload"] == "edge") {
        BOOST_TEST(metrics["undecided"] > 200);
        BOOST_TEST(metrics["safe_share"] > 0.1);
      } else {
        BOOST_TEST(metrics["undecided"] < 10);
        BOOST_TEST(std::abs(metrics["safe_share"].get<double>() - 0.5) < 0.07);
      }
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
