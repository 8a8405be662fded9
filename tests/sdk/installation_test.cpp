// What a build tree or an installed copy offers in any folder.
#include <sstream>

#include "tests/support/needs.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(installation)

BOOST_AUTO_TEST_CASE(the_installed_config_never_stands_in_for_a_file_of_the_users) {
  const Folder folder;
  folder.write("configs/timer.yaml", "benchmarks: [{op: scan/reduce}]");
  const Ran own =
      run_program(folder, {"run", "configs/timer.yaml", "--dry-run", "--device", "host"});
  BOOST_TEST(own.out == "scan/reduce/host/\n");
  BOOST_TEST(own.err.empty());

  std::filesystem::create_symlink("moved.yaml", folder / "timer.yaml");
  for (const std::string name : {"timer.yaml", "mine/timer.yaml", "configs/gone.yaml"}) {
    const Ran ran = run_program(folder, {"run", name, "--dry-run"});
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(ran.err.starts_with(name + ": cannot be read"), ran.err);
  }
}

BOOST_AUTO_TEST_CASE(version_names_the_commit_and_the_cuda_that_the_plugins_were_built_with) {
  const std::string version = run_program(Folder{}, {"--version"}).out;
  const Ran ran =
      run_config("benchmarks: [{op: timer/spin}]", {"--device", "host", "--check-only"});
  const auto& environment = ran.results["environment"];
  BOOST_TEST(contains(version, ", commit " + environment["commit"].get<std::string>()));
  const std::string compiler = environment["plugins"][0]["compiler"];
  const std::size_t nvcc = compiler.find("nvcc ");
  BOOST_TEST(contains(
      version, nvcc == std::string::npos ? "without CUDA" : "CUDA " + compiler.substr(nvcc + 5)));
}

// CUDA's variables make this GPU act like one that the build has no machine code for.
BOOST_AUTO_TEST_CASE(another_gpu_runs_the_ptx_or_is_told_to_rebuild, NEEDS_GPU) {
  const Folder folder;
  folder.write("spin.yaml", "benchmarks: [{op: timer/spin}]");
  const auto run_with = [&](const std::string& setting) {
    return finish(folder, start(folder, {"env", "CUDA_FORCE_PTX_JIT=1", "CUDA_CACHE_DISABLE=1",
                                         setting, program_path(), "run", "spin.yaml", "--device",
                                         "cuda", "--check-only"}));
  };
  BOOST_TEST(exits_with(run_with("CUDA_DISABLE_PTX_JIT=0"), 0));
  const Ran refused = run_with("CUDA_DISABLE_PTX_JIT=1");
  BOOST_TEST(contains(refused.err, "-DCMAKE_CUDA_ARCHITECTURES="), refused.err);
}

// What bash offers for the last of these words, one to a line.
std::string completions(const Arguments& words) {
  const Folder folder;
  Arguments command{"bash", "-c",
                    R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                       _gpuharness "$1" "${@: -1}" "${@: -2:1}"; printf '%s\n' "${COMPREPLY[@]}")",
                    product_root() / "share/bash-completion/completions/gpuharness",
                    program_path()};
  command.insert(command.end(), words.begin(), words.end());
  return finish(folder, start(folder, command)).out;
}

BOOST_AUTO_TEST_CASE(bash_completes_subcommands_options_and_choices) {
  BOOST_TEST(completions({"ne"}) == "new\n");
  BOOST_TEST(completions({"--v"}) == "--version\n");
  BOOST_TEST(completions({"run", "a.yaml", "--che"}) == "--check-only\n");
  BOOST_TEST(completions({"list", "--che"}) == "\n");
  BOOST_TEST(completions({"run", "--device", ""}) == "auto\ncuda\nhost\n");
  BOOST_TEST(completions({"run", "--shard", ""}) == "auto\n");
  BOOST_TEST(completions({"run", "conf"}) == "\n");
}

BOOST_AUTO_TEST_CASE(every_subcommands_help_has_an_example) {
  std::istringstream names{completions({""})};
  int count = 0;
  for (std::string name; names >> name; ++count) {
    BOOST_TEST(contains(run_program(Folder{}, {name, "--help"}).out, "Example"));
  }
  BOOST_TEST(count >= 5);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
