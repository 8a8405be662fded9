#include "gpuharness/elements.hpp"

#include "tests/support/npy_file.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(elements)

template <class T>
T with_bits(unsigned bits) {
  return std::bit_cast<T>(static_cast<std::uint16_t>(bits));
}

BOOST_AUTO_TEST_CASE(short_reals_have_the_bits_of_their_standards) {
  const std::vector<std::pair<double, unsigned>> halves{
      {1, 0x3c00},       {-2, 0xc000},   {65504, 0x7bff},     {0x1p-14, 0x0400},
      {0x1p-24, 0x0001}, {-0.0, 0x8000}, {-HUGE_VAL, 0xfc00}, {0.333251953125, 0x3555}};
  for (const auto& [value, bits] : halves) {
    BOOST_TEST(gh::Half{value}.bits == bits);
    BOOST_TEST(gh::widened(with_bits<gh::Half>(bits)) == value);
  }
  BOOST_TEST(gh::Half{65519.9}.bits == 0x7bff);
  BOOST_TEST(gh::Half{65520}.bits == 0x7c00);
  BOOST_TEST(std::isnan(gh::widened(gh::Half{NAN})));
  for (unsigned bits = 0; bits <= 0x7f80; ++bits) {  // the upper half of a float
    BOOST_TEST_REQUIRE(gh::widened(with_bits<gh::BFloat16>(bits)) ==
                       double{std::bit_cast<float>(bits << 16)});
  }
}

template <class T>
unsigned count_misrounded() {
  unsigned wrong = 0;
  for (unsigned low = 0; low + 1 < T::infinity; ++low) {
    const double tie = (gh::widened(with_bits<T>(low)) + gh::widened(with_bits<T>(low + 1))) / 2;
    const bool is_right = T{std::nextafter(tie, 0)}.bits == low && T{tie}.bits == low + low % 2 &&
                          T{std::nextafter(tie, HUGE_VAL)}.bits == low + 1;
    wrong += is_right ? 0 : 1;
  }
  return wrong;
}

BOOST_AUTO_TEST_CASE(short_reals_round_to_the_nearest_and_ties_to_even) {
  BOOST_TEST(count_misrounded<gh::Half>() == 0);
  BOOST_TEST(count_misrounded<gh::BFloat16>() == 0);
}

Ran run_trials(const Folder& folder, const char* command, const std::string& benchmarks,
               Arguments more = {}) {
  folder.write("test.yaml", "device: host\nbenchmarks:\n" + benchmarks);
  more.insert(more.begin(), {command, "test.yaml", "--plugin", test_plugin("sdk_trials")});
  return run_program(folder, more);
}

std::string for_each_type(const std::string& params) {
  std::string benchmarks;
  for (const std::string type : {"f16", "bf16", "c64", "c128"}) {
    benchmarks += "  - {op: trials/" + type;
    benchmarks += ", timing: false, params: {" + params + "}}\n";
  }
  return benchmarks;
}

BOOST_AUTO_TEST_CASE(each_fault_is_found_in_each_type_and_counted_in_whole_elements) {
  const Ran ran = run_trials(Folder{}, "run",
                             for_each_type("fault: [none, imprecise, short_by_one, long_by_one]"));
  for (const std::string type : {"/f16", "/bf16", "/c64", "/c128"}) {
    const auto case_with = [&](const char* fault) {
      return ran.only_case(type + "/host/fault=" + fault);
    };
    BOOST_TEST(case_with("none")["status"] == "passed");
    BOOST_TEST(contains(case_with("imprecise")["reason"], "outside the tolerance"));
    BOOST_TEST(contains(case_with("short_by_one")["reason"],
                        R"(1 of 1000 elements of "y" was never written: [999])"));
    BOOST_TEST(contains(case_with("long_by_one")["reason"], R"(of "y", at element [1000])"));
  }
}

BOOST_AUTO_TEST_CASE(the_audit_spoils_each_type_in_every_way) {
  const Folder folder;
  BOOST_TEST_REQUIRE(exits_with(run_trials(folder, "audit", for_each_type("")), 0));
  const auto audit = nlohmann::json::parse(contents_of(folder / "reports/latest/audit.json"));
  BOOST_TEST(audit["operations"].size() == 4);
  for (const auto& operation : audit["operations"]) {
    for (const auto& finding : operation["spoilings"]) BOOST_TEST(finding == "rejected", operation);
  }
}

struct Dump {
  Dump(const std::string& type, const std::string& descr, const std::string& data) {
    const Folder folder;
    folder.write("x.npy", npy_file(descr, "(2,)", data));
    const Ran ran = run_trials(folder, "run",
                               "  - {op: trials/" + type + ", params: {n: 2}, inputs: {x: x.npy}}",
                               {"--check-only", "--dump", "dump"});
    error = ran.err;
    if (ran.status != 0) return;
    const auto path = folder / "dump" / ran.only_case()["dump"].get<std::string>();
    expected = contents_of(path / "expected.y.npy");
    out = contents_of(path / "out.y.npy");
  }
  std::string error, expected, out;
};

BOOST_AUTO_TEST_CASE(short_reals_come_from_npy_files_and_go_into_dumps) {
  using Bits = std::vector<std::uint16_t>;
  const Dump half{"f16", "<f2", raw_bytes(Bits{0x3c00, 0xc000})};
  BOOST_TEST(contains(half.out, "'<f2'"));
  BOOST_TEST(npy_elements<std::uint16_t>(half.out) == (Bits{0x4200, 0xc600}));
  BOOST_TEST(npy_elements<double>(half.expected) == (std::vector<double>{3, -6}));
  for (const char* descr : {"<V2", "|V2", "<u2"}) {
    const Dump brain{"bf16", descr, raw_bytes(Bits{0x3f80, 0xc000})};
    BOOST_TEST(npy_elements<std::uint16_t>(brain.out) == (Bits{0x4040, 0xc0c0}));
  }
  BOOST_TEST(contains(Dump{"bf16", "<f2", "abcd"}.error, "the buffer's bfloat16 cannot hold"));
}

BOOST_AUTO_TEST_CASE(complex_numbers_come_from_npy_files_of_either_byte_order) {
  std::string bytes = raw_bytes(std::vector<float>{1, 2, -3, 0.5});
  const Dump little{"c64", "<c8", bytes};
  BOOST_TEST(contains(little.out, "'<c8'"));
  BOOST_TEST(contains(little.expected, "'<c16', 'fortran_order': False, 'shape': (2,)"));
  BOOST_TEST(npy_elements<double>(little.expected) == (std::vector<double>{3, 6, -9, 1.5}));
  for (auto part = bytes.begin(); part != bytes.end(); part += 4) std::reverse(part, part + 4);
  BOOST_TEST((Dump{"c64", ">c8", bytes}.out == little.out));
  BOOST_TEST((Dump{"c128", ">c8", bytes}.expected == little.expected));
}

BOOST_AUTO_TEST_CASE(an_input_has_the_distribution_that_it_declares) {
  const Folder folder;
  const Ran ran =
      run_trials(folder, "run", "  - {op: trials/c64}", {"--check-only", "--dump", "."});
  const auto parts = npy_elements<float>(
      contents_of(folder / ran.only_case()["dump"].get<std::string>() / "in.x.npy"));
  BOOST_TEST(std::ranges::min(parts) == 1.0F, boost::test_tools::tolerance(0.01F));
  BOOST_TEST(std::ranges::max(parts) == 2.0F, boost::test_tools::tolerance(0.01F));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
