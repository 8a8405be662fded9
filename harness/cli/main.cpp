#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <string_view>

#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/installation.hpp"
#include "harness/common/version.hpp"
#include "harness/worker/worker.hpp"

namespace gpuharness {
namespace {

std::string version_line() {
  return fmt::format(
      "gpuharness {}, commit {}{}, {}", build_info.version, build_info.commit,
      build_info.dirty ? " with changes" : "",
      *build_info.cuda == '\0' ? "without CUDA" : "CUDA " + std::string{build_info.cuda});
}

// For the subcommands that bring no footer of their own.
void add_examples(CLI::App& app) {
  const std::map<std::string, std::vector<const char*>> examples{
      {"run",
       {"configs/all.yaml --filter 'scan/*'", "mine.yaml --check-only --dump dumps",
        "builtin:scan --plugin old=before/libscan.so", "long.yaml --out long --resume"}},
      {"audit", {"mine.yaml"}},
      {"compare", {"before/results.json reports/latest/results.json --threshold 0.05"}},
      {"report", {"reports/latest/results.json --out pages"}},
      {"merge", {"shard-*/results.json --out merged"}},
      {"list", {"scan/exclusive_sum", "--plugin build/libmine.so --json"}},
      {"devices", {"--json"}},
      {"new", {"mine"}}};
  for (CLI::App* command : app.get_subcommands(nullptr)) {
    const auto found = examples.find(command->get_name());
    if (found == examples.end() || !command->get_footer().empty()) continue;
    const std::string start = "\n  gpuharness " + found->first + " ";
    command->footer(fmt::format("Examples:{}{}", start, fmt::join(found->second, start)));
  }
  app.footer(
      "Examples:\n"
      "  gpuharness run configs/all.yaml --filter 'scan/*'\n"
      "  gpuharness new mine\n"
      "  gpuharness run --help\n\n"
      "Exit status: 0 passed, 1 the gate failed, 2 bad usage or input, 3 nothing could run.");
}

int dispatch(int argc, char** argv) {
  if (argc == 2 && std::string_view{argv[1]} == worker_argument) {
    serve_supervisor();
    return exit_passed;
  }

  if (argc == 3 && std::string_view{argv[1]} == worker_argument) return run_batch_file(argv[2]);

  CLI::App app{"Checks GPU kernels against a CPU reference, and times them.", "gpuharness"};
  app.require_subcommand(0, 1);
  app.set_version_flag("--version", version_line());
  app.add_flag_callback(
      "--prefix", [] { throw CLI::CallForVersion{installation().string(), exit_passed}; },
      "Print the folder that holds the headers and examples, and exit");

  int status = exit_passed;
  for (const auto add : {add_run, add_audit, add_compare, add_history, add_report, add_profile,
                         add_tune, add_merge, add_list, add_devices, add_new})
    add(app, status);
  add_examples(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_passed : exit_bad_input;
  }
  if (!app.get_subcommands().empty()) return status;
  std::cerr << app.help();
  return exit_bad_input;
}

}  // namespace
}  // namespace gpuharness

int main(int argc, char** argv) {
  try {
    return gpuharness::dispatch(argc, argv);
  } catch (const gpuharness::NoDevice& error) {
    gpuharness::tell(error.what());
    return gpuharness::exit_nothing_ran;
  } catch (const std::exception& error) {
    gpuharness::tell(error.what());
    return gpuharness::exit_bad_input;
  }
}
