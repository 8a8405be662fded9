#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <iostream>
#include <iterator>

#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/common/installation.hpp"
#include "harness/common/text.hpp"
#include "harness/worker/worker.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t longest_plugin_name = 64;

void check_plugin_name(const std::string& name) {
  checked_name(name.c_str(), "plugin");
  if (name.starts_with('-') || name.size() > longest_plugin_name) {
    throw BadInput{
        fmt::format(R"(the plugin name "{}" must not start with -, or be over {} characters long.)",
                    name, longest_plugin_name)};
  }
  if (std::ranges::count(names_of(make_worker_executor({})->describe_plugins().plugins), name) !=
      0) {
    throw BadInput{fmt::format(R"("{}" is a built-in plugin. Choose another name.)", name)};
  }
}

// What goes between the quotes of a CMake argument.
std::string cmake_text(std::string text) {
  for (const std::string special : {"\\", "\"", "$"}) {
    boost::replace_all(text, special, "\\" + special);
  }
  return text;
}

std::string filled_template(const char* file, const std::string& name) {
  std::ifstream in = open_for_reading(installed_data() / "examples/new" / file);
  std::string text{std::istreambuf_iterator<char>{in}, {}};
  boost::replace_all(text, "@NAME@", name);
  boost::replace_all(text, "@PREFIX@", cmake_text(installation().string()));
  return text;
}

int new_command(const std::string& name) {
  check_plugin_name(name);
  const Named<std::string> files{{name + ".cu", filled_template("plugin.cu.in", name)},
                                 {name + ".yaml", filled_template("config.yaml.in", name)},
                                 {"CMakeLists.txt", filled_template("CMakeLists.txt.in", name)}};

  const std::filesystem::path folder{name};
  std::error_code error;
  if (!std::filesystem::create_directory(folder, error)) {
    throw BadInput{!error || error == std::errc::file_exists
                       ? name + ": this exists already. Choose another name, or move it away."
                       : fmt::format("{}: cannot be made: {}.", name, error.message())};
  }
  try {
    for (const auto& file : files) {
      write_file(folder / file.first, [&](std::ostream& out) { out << file.second; });
    }
  } catch (const BadInput&) {
    std::filesystem::remove_all(folder, error);
    throw;
  }
  std::cout << fmt::format(
      "The kernel and its reference are in {0}/{0}.cu. To build, check and time it:\n"
      "  cmake -S {0} -B {0}/build && cmake --build {0}/build && gpuharness run {0}/{0}.yaml\n",
      name);
  return exit_passed;
}

}  // namespace

void add_new(CLI::App& app, int& status) {
  const auto [line, name] = add_subcommand(
      app, status, "new", "Start a plugin of your own, in a new folder", new_command);
  line.add_option("NAME", name, "Of the plugin and its folder: letters, digits, _ and -")
      ->required()
      ->type_name("");
}

}  // namespace gpuharness
