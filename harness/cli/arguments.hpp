// What the subcommands' command lines share.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/run/options.hpp"

namespace gpuharness {

template <class Options>
struct Subcommand {
  CLI::App& line;
  Options& options;  // they live as long as `line`
};

// Once it is chosen and parsed, the exit status becomes run(options).
template <class Options>
Subcommand<Options> add_subcommand(CLI::App& app, int& status, const char* name,
                                   const char* summary, int (*run)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App* line = app.add_subcommand(name, summary);
  line->callback([&status, options, run] { status = run(*options); });
  return {*line, *options};
}

// For a value that is read as a config's is, with the same spellings and messages.
using StoreValue = std::function<void(const std::string& flag, const std::string& text)>;
CLI::Option* add_value(CLI::App& line, const char* flag, const char* type, const char* help,
                       const StoreValue& store);

void add_plugin_option(CLI::App& line, std::vector<std::string>& plugins);
void add_out_option(CLI::App& line, std::string& folder);
void add_in_process_option(CLI::App& line, bool& in_process);
CLI::Option* add_threshold_option(CLI::App& line, double& threshold);

// The options that choose cases and say where they run.
void add_case_options(CLI::App& line, RunOptions& options);

}  // namespace gpuharness
