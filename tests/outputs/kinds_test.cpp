// Each kind of output, through the whole program: right kernels pass and wrong ones fail.
#include <fmt/format.h>

#include "tests/support/needs.hpp"
#include "tests/support/npy_file.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(kinds)

using nlohmann::json;

std::string kinds_entry(const std::string& op, const std::string& params,
                        const std::string& more = "") {
  return "  - {op: kinds/" + op + ", timing: false, params: {" + params + "}" + more + "}\n";
}

Ran run_kinds(const std::string& entries, const Folder& folder = {}, const char* command = "run",
              Arguments more = {}) {
  folder.write("test.yaml", "device: host\nbenchmarks:\n" + entries);
  more.insert(more.begin(), {command, "test.yaml", "--plugin", test_plugin("kinds")});
  return run_program(folder, more);
}

json kinds_case(const std::string& op, const std::string& params) {
  return run_kinds(kinds_entry(op, params)).only_case();
}

const std::string right_kernels =
    kinds_entry("pitched", "") + kinds_entry("pitched_in_place", "") +
    kinds_entry("compact", "other_style: [false, true], free_tail: [false, true]") +
    kinds_entry("top_k", "other_style: [false, true], sorted: [false, true], k: [1, 8]") +
    kinds_entry("quantise", "other_style: [false, true]") + kinds_entry("e4m3", "") +
    kinds_entry("e5m2", "");

BOOST_AUTO_TEST_CASE(every_right_kernel_passes_also_on_the_input_sets) {
  const Ran ran = run_kinds(right_kernels);
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  BOOST_TEST(ran.results["summary"]["passed"] == 18);
  for (const json& record : ran.results["cases"])
    BOOST_TEST(record["input_sets"].size() >= 3U, record["id"]);
}

BOOST_AUTO_TEST_CASE(every_wrong_kernel_fails_for_its_own_reason) {
  const std::vector<std::array<std::string, 3>> faults{
      {"pitched", "fault: writes_padding",
       R"(960 of 40960 elements of "y" were written, but must)"},
      {"pitched", "fault: zeroes_padding", "must stay untouched: [0, 1000], [1, 1000]"},
      {"pitched", "fault: reads_padding", "NaN or infinite: [0, 0], [1, 0]"},
      {"pitched", "fault: accumulates", "it is right only if its outputs start as zero"},
      {"pitched_in_place", "fault: writes_padding", "must stay untouched: [0, 1000], [0, 1001]"},
      {"compact", "fault: duplicates", R"(elements of "y")"},
      {"compact", "fault: clears_tail", "must stay untouched"},
      {"compact", "fault: skips_one", "was never written: [0]"},
      {"top_k", "fault: separates", R"(elements of "indices" are wrong)"},
      {"top_k", "fault: repeats", "repeat an answer"},
      {"top_k", "fault: repeats, sorted: true", "repeat an answer"},
      {"top_k", "fault: takes_smallest, k: 1", R"(20 of 20 elements of "indices" are wrong)"},
      {"quantise", "fault: truncates", R"(elements of "q")"},
      {"quantise", "fault: wraps", R"(elements of "q")"},
      {"e4m3", "fault: one_step_off", R"(1 of 1000 elements of "y" is outside)"},
      {"e5m2", "fault: one_step_off", R"(1 of 1000 elements of "y" is outside)"},
      {"e4m3", "fault: overflows", "NaN or infinite"},
      {"e4m3", "fault: reads_past_the_end", "NaN or infinite: [0]"},
      {"e4m3", "fault: writes_255", R"(elements of "positive" are wrong)"}};
  for (const auto& [op, params, reason] : faults) {
    BOOST_TEST_CONTEXT(op << " " << params) {
      const json record = kinds_case(op, params);
      BOOST_TEST(record["status"] == "failed");
      BOOST_TEST(contains(record.value("reason", ""), reason));
    }
  }
}

Ran run_gpu_kinds(const std::string& entries) {
  return run_config("device: cuda\nbenchmarks:\n" + entries,
                    {"--plugin", test_plugin("kinds"), "--plugin", test_plugin("gpu_kinds"),
                     "--filter", "*/cuda/*"});
}

BOOST_AUTO_TEST_CASE(every_right_gpu_kernel_passes, NEEDS_GPU) {
  const Ran ran = run_gpu_kinds(
      kinds_entry("pitched", "") + kinds_entry("pitched_in_place", "") +
      kinds_entry("compact", "n: [1000, 1000003], free_tail: [false, true]") +
      kinds_entry("top_k", "sorted: [false, true], k: [1, 8]") + kinds_entry("quantise", "") +
      kinds_entry("e4m3", "") + kinds_entry("e5m2", ""));
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  BOOST_TEST(ran.results["summary"]["passed"] == 13);
}

BOOST_AUTO_TEST_CASE(every_wrong_gpu_kernel_fails_for_its_own_reason, NEEDS_GPU) {
  const std::vector<std::array<std::string, 3>> faults{
      {"pitched", "writes_padding", "must stay untouched"},
      {"pitched", "loses_tail", "never written"},
      {"pitched_in_place", "writes_padding", "must stay untouched"},
      {"compact", "clears_tail", "must stay untouched"},
      {"compact", "skips_one", "was never written: [0]"},
      {"top_k", "separates", R"(elements of "indices" are wrong)"},
      {"quantise", "truncates", R"(elements of "q")"},
      {"e4m3", "one_step_off", R"(1 of 1000 elements of "y" is outside)"},
      {"e5m2", "one_step_off", R"(1 of 1000 elements of "y" is outside)"},
      {"e4m3", "writes_255", R"(elements of "positive" are wrong)"}};
  std::string entries;
  for (const auto& [op, fault, reason] : faults) entries += kinds_entry(op, "fault: " + fault);
  const Ran ran = run_gpu_kinds(entries);
  for (const auto& [op, fault, reason] : faults) {
    const json& record = ran.only_case(fmt::format("kinds/{}/cuda/fault={}", op, fault));
    BOOST_TEST(record["status"] == "failed", record["id"]);
    BOOST_TEST(contains(record.value("reason", ""), reason));
  }
}

BOOST_AUTO_TEST_CASE(zeros_in_the_padding_are_not_blamed_on_the_poison) {
  const std::string reason = kinds_case("pitched", "fault: zeroes_padding")["reason"];
  BOOST_TEST(reason.find("start as zero") == std::string::npos, reason);
}

BOOST_AUTO_TEST_CASE(padding_and_free_elements_are_not_counted_as_checked) {
  const json pitched = kinds_case("pitched", "")["accuracy"];
  BOOST_TEST(pitched["checked"] == 40'000);
  BOOST_TEST(pitched["total"] == 40'000);
  BOOST_TEST(kinds_case("compact", "")["accuracy"]["checked"] == 1001);

  const Folder folder;
  const json free = run_kinds(kinds_entry("compact", "free_tail: true, fault: clears_tail"), folder,
                              "run", {"--dump", "."})
                        .only_case();
  BOOST_TEST(free["status"] == "passed");
  const auto kept =
      npy_elements<std::uint32_t>(contents_of(folder / free["dump"] / "out.kept.npy"));
  BOOST_TEST(free["accuracy"]["checked"] == kept.at(0) + 1);
  BOOST_TEST(free["accuracy"]["total"] == 1001);
  BOOST_TEST(std::isnan(
      npy_elements<double>(contents_of(folder / free["dump"] / "expected.y.npy")).back()));
}

BOOST_AUTO_TEST_CASE(a_tolerance_that_passes_zeros_is_still_inconclusive) {
  BOOST_TEST(kinds_case("pitched", "tolerance: 1e9")["status"] == "inconclusive");
  BOOST_TEST(kinds_case("quantise", "error: 300")["status"] == "inconclusive");
}

BOOST_AUTO_TEST_CASE(the_audit_finds_no_blind_spot_in_a_free_order_or_a_tie) {
  const Folder folder;
  BOOST_TEST(exits_with(run_kinds(right_kernels, folder, "audit", {"--out", "."}), 0));
  const json audit = json::parse(contents_of(folder / "audit.json"));
  for (const json& op : audit["operations"]) {
    for (const auto& [output, findings] : op["outputs"].items()) {
      BOOST_TEST_CONTEXT(op["op"] << " " << output) {
        BOOST_TEST(findings["zeros"] == "rejected");
        BOOST_TEST(findings["element_lost"] == "rejected");
        const bool is_free = op["op"] == "kinds/compact";
        BOOST_TEST(findings["shifted"] == (is_free ? "unchanged" : "rejected"));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(padding_and_ties_do_not_hide_a_loose_tolerance_from_the_audit) {
  const Folder folder;
  const std::string entries = kinds_entry("pitched", "tolerance: 1.5", ", input_sets: []") +
                              kinds_entry("quantise", "error: 100", ", input_sets: []");
  BOOST_TEST(exits_with(run_kinds(entries, folder, "audit", {"--out", "."}), 1));
  const json operations = json::parse(contents_of(folder / "audit.json"))["operations"];
  BOOST_TEST_REQUIRE(operations.size() == 2U);
  for (const json& op : operations) BOOST_TEST(op["spoilings"]["element_lost"] == "accepted");
}

// The output is just above 64 MiB, and its two parts meet inside a range.
BOOST_AUTO_TEST_CASE(a_range_in_any_order_may_cross_the_parts_of_a_large_output) {
  const json right = kinds_case("runs", "n: 16777217, run: 1000");
  BOOST_TEST(right["status"] == "passed");
  BOOST_TEST(right["accuracy"]["checked"] == 16'777'217);
  BOOST_TEST(right["metrics"]["stated_whole"] == 0);
  BOOST_TEST(contains(kinds_case("runs", "n: 16777217, run: 1000, fault: duplicates")["reason"],
                      "1 of 16777217 elements"));
}

BOOST_AUTO_TEST_CASE(a_failure_says_which_columns_are_wrong_and_maps_them) {
  const json record = kinds_case("pitched", "fault: loses_tail");
  BOOST_TEST(record["details"].back() == "The wrong elements are columns 992 to 999 of every row.");
  const json& map = record["wrong_elements"]["map"];
  BOOST_TEST(map["tile_rows"] == 2);
  BOOST_TEST(map["tile_columns"] == 32);
  BOOST_TEST(map["counts"][30] == 0);
  BOOST_TEST(map["counts"][31] == 16);
}

BOOST_AUTO_TEST_CASE(dumped_fp8_and_bool_inputs_can_be_given_back) {
  for (const std::string type : {"e4m3", "e5m2"}) {
    const Folder folder;
    const std::string first =
        run_kinds(kinds_entry(type, ""), folder, "run", {"--dump", "."}).only_case()["dump"];
    const Ran again = run_kinds(
        kinds_entry(type, "",
                    fmt::format(", inputs: {{x: '{0}/in.x.npy', mask: '{0}/in.mask.npy'}}", first)),
        folder, "run", {"--dump", ".", "--seed", "2"});
    BOOST_TEST_REQUIRE(exits_with(again, 0));
    const std::string second = again.only_case()["dump"];
    BOOST_TEST(first != second);
    BOOST_CHECK(contents_of(folder / first / "out.y.npy") ==
                contents_of(folder / second / "out.y.npy"));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
