#include "harness/api/python.hpp"

#include <chrono>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <sstream>

#include "gpuharness/inputs.hpp"
#include "harness/api/diagnoses.hpp"
#include "harness/engine/problem_inputs.hpp"
#include "harness/loader/scripts.hpp"
#include "harness/report/writers.hpp"
#include "harness/results/json.hpp"
#include "harness/results/read_results.hpp"
#include "harness/run/output_folder.hpp"
#include "harness/run/supervisor.hpp"
#include "harness/worker/worker.hpp"

namespace gpuharness {
namespace {

Json run_embedded(const Json& request) {
  const auto start = std::chrono::steady_clock::now();
  RunOptions options;
  options.configs = {request.at("config").get<std::string>()};
  options.check_only = request.at("check_only").get<bool>();
  if (!request.at("gpu").is_null()) options.gpu = request.at("gpu").get<int>();
  options.in_process = options.is_embedded = true;
  Results results = Supervisor{options}.run([](std::size_t, std::size_t, const std::string&) {});
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  results.environment.wall_s = std::round(1000 * wall.count()) / 1000;
  for (CaseResult& result : results.cases) result.again.reset();  // the config is temporary

  std::ostringstream json;
  std::ostringstream table;
  write_results_json(json, results);
  write_console(table, results, false);
  return {{"results", json.str()}, {"table", table.str()}, {"failures", diagnoses(results)}};
}

Json save_reports(const Json& request) {
  const Results results = read_results(request.at("results").get<std::string>());
  const auto folder = open_output_folder(request.at("folder").get<std::string>(), "", run_files());
  write_reports(folder, results);
  return {{"folder", folder.string()}};
}

const char* reply_to(const char* request, Json (&answer)(const Json&)) {
  thread_local std::string reply;
  try {
    reply = json_text(answer(Json::parse(request)), -1);
  } catch (const std::exception& error) {
    reply = json_text({{"error", error.what()}}, -1);
  }
  return reply.c_str();
}

gh::Distribution distribution_named(const char* name, double a, double b) {
  if (name == nullptr) return {};
  constexpr auto words = words_of(NamedDistribution::Kind{});
  const auto kind = choice_setting("distribution", name, {words.begin(), words.end()});
  return distribution_of({static_cast<NamedDistribution::Kind>(kind), {a, b}});
}

}  // namespace
}  // namespace gpuharness

void gpuharness_set_script_loader(gpuharness::ScriptLoader loader) {
  gpuharness::script_loader() = loader;
}

int gpuharness_serve(const char* batch_file) {
  try {
    if (batch_file != nullptr) return gpuharness::run_batch_file(batch_file);
    gpuharness::serve_supervisor();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}

const char* gpuharness_run(const char* request) {
  return gpuharness::reply_to(request, gpuharness::run_embedded);
}

const char* gpuharness_save(const char* request) {
  return gpuharness::reply_to(request, gpuharness::save_reports);
}

gh_status gpuharness_fill(const gh_generate* generate, uint32_t buffer, gh_type type, size_t count,
                          const char* distribution, double a, double b, gh_error* error) {
  try {
    gh::Inputs{*generate}.fill(gh::Input<>{buffer, type, count},
                               gpuharness::distribution_named(distribution, a, b));
    return GH_OK;
  } catch (const std::exception& cause) {
    std::snprintf(error->message, sizeof error->message, "%s", cause.what());
    return GH_BAD_INPUT;
  }
}

int gpuharness_is_decoy(const gh_generate* generate) {
  return gpuharness::draw_of(*generate) == gpuharness::Draw::decoy ? 1 : 0;
}
