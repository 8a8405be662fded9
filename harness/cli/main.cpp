// The command line. It is the only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <limits>
#include <string_view>

#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/value.hpp"
#include "harness/common/version.hpp"
#include "harness/run/worker.hpp"

namespace gpuharness {
namespace {

void add_plugin_option(CLI::App& command, std::vector<std::string>& plugins) {
  command.add_option("--plugin", plugins, "A further plugin, or a folder of them")
      ->type_name("PATH")
      ->allow_extra_args(false);
}

// A subcommand with the options that choose cases and say where they run.
CLI::App* add_runner(CLI::App& app, const char* name, const char* summary, RunOptions& options) {
  CLI::App* run = app.add_subcommand(name, summary);
  // Values are read as a config's are, with the same spellings and messages.
  const auto value = [&](const char* flag, const char* type, const char* help, auto store) {
    run->add_option_function<std::string>(
           flag, [=](const std::string& text) { store(flag, text); }, help)
        ->type_name(type);
  };
  using Text = const std::string&;

  run->add_option("CONFIG", options.configs, "YAML files")->required()->type_name("");
  run->add_option("--filter", options.filters, "Only cases whose id matches; * also matches /")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  value("--device", "auto|cuda|host", "auto: cuda where there is a GPU, else host",
        [&](Text flag, Text text) {
          options.device = static_cast<DeviceChoice>(choice_setting(flag, text, device_choices));
        });
  value("--gpu", "N", "Which GPU, from 0", [&](Text flag, Text text) {
    options.gpu = static_cast<int>(integer_setting(flag, text, 0, 4095));
  });
  value("--seed", "N", "Determines all inputs (default: the config's, else 1)",
        [&](Text flag, Text text) {
          options.seed = integer_setting(flag, text, 0, std::numeric_limits<std::int64_t>::max());
        });
  run->add_option("--out", options.out, "Where results go (default: reports/latest)")
      ->type_name("DIR");
  add_plugin_option(*run, options.plugins);
  value("--timeout", "SECONDS", "For each reference, and for each case (default: 300)",
        [&](Text flag, Text text) { options.timeout_s = real_setting(flag, text, 0.001, 1e7); });
  run->add_flag("--in-process", options.in_process, "Use no worker process, for debuggers");
  return run;
}

CLI::App* add_run(CLI::App& app, RunOptions& options) {
  CLI::App* run = add_runner(app, "run", "Check and time the cases of the configs", options);
  run->add_flag("--check-only", options.check_only, "Check, and time nothing");
  run->add_option_function<std::string>(
         "--dump", [&](const std::string& text) { options.dump = text; },
         "Write each case's inputs, expected and actual outputs as .npy")
      ->type_name("DIR");
  run->add_flag("--dry-run", options.dry_run, "Print the cases' ids, and run nothing");
  return run;
}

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

  RunOptions run_options;
  const CLI::App* run = add_run(app, run_options);
  const CLI::App* audit =
      add_runner(app, "audit", "Show whether the checks would notice wrong outputs", run_options);

  ListOptions list_options;
  CLI::App* list =
      app.add_subcommand("list", "Show plugins, operations, parameters, buffers and variants");
  list->add_option("OPERATION", list_options.name, "One operation in full, or one plugin")
      ->type_name("");
  list->add_flag("--json", list_options.json, "Print JSON");
  add_plugin_option(*list, list_options.plugins);

  bool devices_json = false;
  CLI::App* devices = app.add_subcommand("devices", "Show each device and its measured limits");
  devices->add_flag("--json", devices_json, "Print JSON");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_passed : exit_bad_input;
  }
  if (run->parsed()) return run_command(run_options);
  if (audit->parsed()) return audit_command(run_options);
  if (list->parsed()) return list_command(list_options);
  if (devices->parsed()) return devices_command(devices_json);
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
