// libFuzzer's entry point for the parser that FUZZ_PARSER names. A parser may refuse a file, with
// its own kind of error; anything else that it throws or does is a finding.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>

#include "gpuharness/error.hpp"
#include "harness/common/array_file.hpp"
#include "harness/common/errors.hpp"
#include "harness/config/combinations.hpp"
#include "plugins/cert/io/mesh.hpp"
#include "plugins/hmc/io/number_file.hpp"
#include "plugins/lattice/io/link_reader.hpp"
#include "plugins/spline/io/qmcpack.hpp"

namespace {

void parse_config(const std::string& path) {
  for (const auto& benchmark : gpuharness::read_configs({path}).benchmarks) {
    gpuharness::count_combinations(benchmark);
    for (const auto& axis : benchmark.params) {
      gpuharness::parse_integer(axis.values.front().text);
      gpuharness::parse_real(axis.values.front().text);
    }
  }
}

// Any of .npy, .npz and .safetensors. The name of the parser is that of the first.
void parse_npy(const std::string& path) {
  const gpuharness::StoredArray array = gpuharness::open_array(path, "x");
  const std::uint64_t count = element_count(array.layout);
  std::vector<float> elements(count);
  read_array(array, {GH_F32, {count}}, std::as_writable_bytes(std::span{elements}));
}

// The extents serve only a LIME file that states none.
void parse_gauge(const std::string& path) {
  lattice::read_links(
      lattice::open_gauge_file(path, {lattice::Coordinates{1, 1, 1, 2}, std::nullopt}));
}

void parse_qmcpack(const std::string& path) {
  spline::read_qmcpack(path, {1, 1, 1}, spline::Body::two);
}

void parse_mesh(const std::string& path) { cert::read_mesh(path); }

void parse_numbers(const std::string& path) {
  const hmc::NumberFile file{path, 3, 2, "for the fuzzer"};
  for (std::size_t i = 0; i < file.reals().size(); ++i)
    static_cast<void>(file.integer(i, "it", 0, 99));
}

const std::map<std::string, void (*)(const std::string&)> parsers{
    {"yaml", parse_config}, {"npy", parse_npy},  {"gauge", parse_gauge},
    {"xml", parse_qmcpack}, {"stl", parse_mesh}, {"obj", parse_mesh},
    {"ply", parse_mesh},    {"dae", parse_mesh}, {"txt", parse_numbers}};

}  // namespace

// The parsers read files. This one is in memory, behind a link that has the parser's name as its
// ending. NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const char* const chosen = std::getenv("FUZZ_PARSER");
  static const std::string name = chosen == nullptr ? "yaml" : chosen;
  static const int file = memfd_create("input", 0);
  static const std::string path = [] {
    std::string link = "input." + name;
    std::filesystem::remove(link);
    std::filesystem::create_symlink("/proc/self/fd/" + std::to_string(file), link);
    return link;
  }();
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != static_cast<ssize_t>(size))
    std::abort();
  try {
    parsers.at(name)(path);
  } catch (const gpuharness::BadInput&) {  // NOLINT(bugprone-empty-catch): a refusal is right
  } catch (const gh::BadInput&) {          // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
