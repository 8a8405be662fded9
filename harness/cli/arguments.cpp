#include "harness/cli/arguments.hpp"

#include <limits>

#include "harness/common/value.hpp"

namespace gpuharness {

CLI::Option* add_value(CLI::App& line, const char* flag, const char* type, const char* help,
                       const StoreValue& store) {
  return line
      .add_option_function<std::string>(
          flag, [=](const std::string& text) { store(flag, text); }, help)
      ->type_name(type);
}

void add_plugin_option(CLI::App& line, std::vector<std::string>& plugins) {
  line.add_option("--plugin", plugins, "A further plugin, or a folder of them")
      ->type_name("[ALIAS=]PATH")
      ->allow_extra_args(false);
}

void add_out_option(CLI::App& line, std::string& folder) {
  line.add_option("--out", folder,
                  "Where results go (default: a new folder, to which " + folder + " leads)")
      ->type_name("DIR");
}

void add_in_process_option(CLI::App& line, bool& in_process) {
  line.add_flag("--in-process", in_process, "Use no worker process, for debuggers");
}

CLI::Option* add_threshold_option(CLI::App& line, double& threshold) {
  const std::string help =
      "By how much a time may move and still be the same (default: " + spell(threshold) + ")";
  return add_value(line, "--threshold", "FRACTION", help.c_str(),
                   [&](const std::string& flag, const std::string& text) {
                     threshold = real_setting(flag, text, 0, 1);
                   });
}

void add_case_options(CLI::App& line, RunOptions& options) {
  using Text = const std::string&;
  line.add_option("CONFIG", options.configs, "YAML files, or builtin:NAME for an installed one")
      ->required()
      ->type_name("");
  line.add_option("--filter", options.filters, "Only cases whose id matches; * also matches /")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  line.add_option("--set", options.settings, "Change a parameter or knob; repeat it for a list")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  line.add_option("--against", options.against, "Expect the outputs of this trusted variant")
      ->type_name("VARIANT");
  add_value(line, "--device", "auto|cuda|host", "auto: cuda where there is a GPU, else host",
            [&](Text flag, Text text) {
              options.device =
                  static_cast<DeviceChoice>(choice_setting(flag, text, device_choices));
            });
  add_value(line, "--gpu", "N", "Which GPU, from 0", [&](Text flag, Text text) {
    options.gpu = static_cast<int>(integer_setting(flag, text, 0, 4095));
  });
  add_value(line, "--seed", "N", "Determines all inputs (default: the config's, else 1)",
            [&](Text flag, Text text) {
              options.seed =
                  integer_setting(flag, text, 0, std::numeric_limits<std::int64_t>::max());
            });
  add_out_option(line, options.out);
  add_plugin_option(line, options.plugins);
  add_value(
      line, "--timeout", "SECONDS", "For each reference, and for each case (default: 300)",
      [&](Text flag, Text text) { options.timeout_s = real_setting(flag, text, 0.001, 1e7); });
}

}  // namespace gpuharness
