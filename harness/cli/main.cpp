#include <string_view>

#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/version.hpp"
#include "harness/run/worker.hpp"

namespace gpuharness {
namespace {

int dispatch(int argc, char** argv) {
  if (argc == 2 && std::string_view{argv[1]} == worker_argument) {
    serve_supervisor();
    return exit_passed;
  }

  CLI::App app{"Checks GPU kernels against a CPU reference, and times them.", "gpuharness"};
  app.require_subcommand(0, 1);
  app.set_version_flag("--version", std::string{"gpuharness "} + build_info.version + ", commit " +
                                        build_info.commit +
                                        (build_info.dirty ? " with changes" : ""));
  app.footer(
      "Example: gpuharness run configs/all.yaml --filter 'scan/*'\n"
      "Exit status: 0 passed, 1 the gate failed, 2 bad usage or input, 3 nothing could run.");

  int status = exit_passed;
  for (const auto add : {add_run, add_audit, add_list, add_devices}) add(app, status);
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
