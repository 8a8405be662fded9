#include <yaml-cpp/yaml.h>

#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "harness/results/read_results.hpp"
#include "tests/harness/report/made_up.hpp"
#include "tests/support/faults.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(schemas)

using nlohmann::json;

const std::filesystem::path shared_data = test::product_root() / "share/gpuharness";

json json_in(const std::string& name) { return json::parse(test::contents_of(shared_data / name)); }

class Schema {
 public:
  explicit Schema(const json& source) {
    valijson::SchemaParser{}.populateSchema(valijson::adapters::NlohmannJsonAdapter{source},
                                            schema_);
  }

  // Empty if the document is valid.
  [[nodiscard]] std::string objection(const json& document) const {
    valijson::ValidationResults found;
    const valijson::adapters::NlohmannJsonAdapter adapted{document};
    if (valijson::Validator{}.validate(schema_, adapted, &found)) return "";
    std::string text = "invalid: ";
    for (const std::string& step : found.begin()->context) text += step;
    return text + " " + found.begin()->description;
  }

 private:
  valijson::Schema schema_;
};

// The published schema allows later keys. This one does not, so it shows a key that is undeclared.
json closed_results_schema() {
  json schema = json_in("schemas/results.schema.json");
  const auto close = [](json& node, const auto& again) -> void {
    if (node.contains("type") && node.contains("properties")) node["additionalProperties"] = false;
    if (!node.is_structured()) return;
    for (json& part : node) again(part, again);
  };
  close(schema, close);
  return schema;
}

// As an editor sees it: plain scalars have types, and merges are done.
json as_json(const YAML::Node& node) {
  if (node.IsScalar()) {
    const bool is_typed = node.Tag() == "?" && json::accept(node.Scalar());
    return is_typed ? json::parse(node.Scalar()) : json(node.Scalar());
  }
  json value;
  if (node.IsSequence()) {
    value = json::array();
    for (const YAML::Node& item : node) value.push_back(as_json(item));
  } else if (node.IsMap()) {
    value = json::object();
    for (const auto& item : node) value[item.first.Scalar()] = as_json(item.second);
    const json merged = value.value("<<", json::object());
    value.erase("<<");
    for (const json& map : merged.is_array() ? merged : json::array({merged})) {
      value.insert(map.begin(), map.end());
    }
  }
  return value;
}

BOOST_AUTO_TEST_CASE(every_shipped_config_fits_its_schema) {
  const Schema schema{json_in("schemas/config.schema.json")};
  int configs = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator{shared_data / "configs"}) {
    if (file.path().extension() != ".yaml") continue;
    ++configs;
    const std::string objection = schema.objection(as_json(YAML::LoadFile(file.path())));
    BOOST_TEST(objection.empty(), file.path() << ' ' << objection);
  }
  BOOST_TEST(configs > 10);
}

BOOST_AUTO_TEST_CASE(the_schema_and_the_program_agree_on_good_and_bad_configs) {
  const Schema schema{json_in("schemas/config.schema.json")};
  const auto check = [&](const std::string& yaml, bool is_good) {
    BOOST_TEST_CONTEXT(yaml) {
      BOOST_TEST(schema.objection(as_json(YAML::Load(yaml))).empty() == is_good);
      BOOST_TEST(test::exits_with(test::run_config(yaml, {"--dry-run", "--device", "host"}),
                                  is_good ? 0 : 2));
    }
  };
  for (const char* entries :
       {"params: {n: [2^4, 1_000]}, repeat: 2^2, timing: off",
        "timing: {interleave: true, graph: no, min_samples: 6, budget_s: 1e-3}",
        "require: [{time_at_most_s: 2^-4}, {speedup_over: host_right, at_least: 1}]"}) {
    check(test::triple_config(entries), true);
  }
  check("plugins: [{path: '" + test::test_plugin("faults") +
            "', as: old}]\nseed: 7\nbenchmarks: {op: timer/spin}",
        true);
  for (const char* entries :
       {"parameters: {}", "params: {n: []}", "params: {n: {a: 1}}", "when: gpu", "repeat: 0",
        "variants: []", "timing: sometimes", "timing: {min_samples: 5}", "timing: {graph: 3}",
        "require: {at_least: 1}", "require: {gpu: H100}", "require: {time_at_most_s: fast}"}) {
    check(test::triple_config(entries), false);
  }
  for (const char* yaml :
       {"benchmark: []", "benchmarks: [{}]", "seed: -1", "device: tpu", "plugins: [{as: old}]"}) {
    check(yaml, false);
  }
}

BOOST_AUTO_TEST_CASE(a_real_run_and_its_comparison_fit_the_schema_and_read_back_whole) {
  const Schema schema{closed_results_schema()};
  const test::Folder folder;
  const test::Ran ran = test::run_config(
      folder,
      test::triple_config("variants: [host_right, host_leaves_one, host_aborts, host_declines], "
                          "timing: {budget_s: 0}, require: {time_at_most_s: 1}"),
      {"--dump", "dumps"});
  BOOST_TEST(ran.only_case("right").contains("throughput"));
  BOOST_TEST(schema.objection(ran.results) == "");

  test::run_program(folder, {"run", "test.yaml", "--out", "old", "--check-only"});
  folder.write("new.json", ran.results.dump());
  test::run_program(folder, {"compare", "new.json", "new.json", "--out", "both"});
  const std::string compared = test::contents_of(folder / "both/results.json");
  BOOST_TEST(json::parse(compared).contains("comparison"));
  BOOST_TEST(schema.objection(json::parse(compared)) == "");
  BOOST_TEST(test::written_by(write_results_json, read_results(folder / "both")) == compared);
  BOOST_TEST(test::written_by(write_results_json, read_results(folder / "old")) ==
             test::contents_of(folder / "old/results.json"));
}

BOOST_AUTO_TEST_CASE(the_published_run_fits_the_schema_and_spoiled_copies_do_not) {
  json run = json_in("h100.json");
  BOOST_TEST(Schema{closed_results_schema()}.objection(run) == "");

  const Schema schema{json_in("schemas/results.schema.json")};
  run["cases"] = json::array({run["cases"][0]});
  run["later"] = true;
  BOOST_TEST(schema.objection(run) == "");
  for (const auto& [place, value] :
       std::vector<std::pair<const char*, json>>{{"/schema_version", 3},
                                                 {"/summary/passed", -1},
                                                 {"/environment/seed", "1"},
                                                 {"/cases/0/backend", "tpu"},
                                                 {"/cases/0/status", "failed"},
                                                 {"/cases/0/timing/samples_s/0", nullptr},
                                                 {"/cases/0/accuracy", json::object()}}) {
    json spoiled = run;
    spoiled[json::json_pointer{place}] = value;
    BOOST_TEST(!schema.objection(spoiled).empty(), place);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
