#include "harness/engine/reference_call.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>

#include "harness/engine/elapsed.hpp"
#include "harness/loader/abi_calls.hpp"
#include "harness/results/json_decode.hpp"

namespace gpuharness {

void fields(Is<ReferenceRemarks> auto& record, const auto& field) {
  field("metrics", record.metrics);
  field("notes", record.notes);
  field("used_arithmetic", record.used_arithmetic);
}

namespace {

void record_metric(void* metrics, const char* name, double value) noexcept {
  entry(*static_cast<Named<double>*>(metrics), text_of(name)) = value;
}

double seconds_taken_by(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return seconds_since(start);
}

ReferenceRemarks compute_reference(const ReferenceCall& call, const Expectations& into) {
  std::vector<gh_expected*> expected;
  for (const auto& expectation : into)
    expected.push_back(expectation ? &expectation->abi() : nullptr);

  const auto on_metric = [](void* context, const char* name, double value) noexcept {
    record_metric(&static_cast<ReferenceRemarks*>(context)->metrics, name, value);
  };
  const auto on_note = [](void* context, const char* text) noexcept {
    static_cast<ReferenceRemarks*>(context)->notes.push_back(text_of(text));
  };
  const Problem& problem = call.problem;
  const RandomSource random{problem.spec().buffers, call.choice.seed, Draw::checked};
  ReferenceRemarks remarks;
  const gh_reference api{sizeof api,
                         &remarks,
                         call.inputs.data(),
                         expected.data(),
                         random.abi(),
                         on_metric,
                         static_cast<gh_input_set>(call.choice.set),
                         on_note,
                         gh::to_abi(call.arithmetic),
                         &remarks.used_arithmetic};
  const gh_operation& abi = problem.operation().abi;
  call_plugin(
      [&](gh_error* error) { return abi.reference(abi.user, problem.instance(), &api, error); });
  return remarks;
}

CachedCall as_cached_call(const ReferenceCall& call, const Expectations& into) {
  const auto [accumulator, tensor_cores, flags] = gh::to_abi(call.arithmetic);
  CachedCall cached{call.problem,
                    {"reference", call.choice.seed, call.choice.set, call.choice.draw,
                     call.is_perturbed, accumulator, tensor_cores, flags},
                    call.inputs,
                    {}};
  for (const auto& expectation : into) {
    if (!expectation) continue;
    const IndexRange wanted = expectation->wanted();
    cached.arguments.push_back({wanted.first, wanted.end});
    std::ranges::copy(expectation->wanted_memory(), std::back_inserter(cached.results));
    cached.least_result_bytes += wanted.size();
  }
  return cached;
}

// All of an expectation but its arrays.
Json describe_expected(const gh_expected& expected) {
  const auto word = [](const auto& letters) {
    return std::string{letters, strnlen(letters, sizeof letters - 1)};
  };
  Json json{{"flags", expected.flags},
            {"yes", word(expected.yes)},
            {"no", word(expected.no)},
            {"lists", Json::array()},
            {"unordered", Json::array()}};
  const StatedRanges& ranges = StatedRanges::of(expected);
  for (const AnswerList& list : ranges.lists())
    json["lists"].push_back({list.first, list.size(), list.answers});
  for (const UnorderedRange& range : ranges.unordered())
    json["unordered"].push_back({range.first, range.size(), range.outputs});
  return json;
}

void restore_expected(const Json& json, gh_expected& expected) {
  expected.flags = json.at("flags");
  for (auto [key, letters] : {std::pair{"yes", &expected.yes}, {"no", &expected.no}})
    (*letters)[json.at(key).get<std::string>().copy(*letters, sizeof *letters - 1)] = '\0';
  for (const Json& list : json.at("lists")) {
    const auto answers = list.at(2).get<std::vector<std::uint64_t>>();
    expected.list(expected.context, list.at(0), list.at(1), answers.data(), answers.size());
  }
  for (const Json& range : json.at("unordered")) {
    const auto outputs = range.at(2).get<std::vector<std::uint32_t>>();
    expected.any_order(expected.context, range.at(0), range.at(1), outputs.data(), outputs.size());
  }
}

}  // namespace

ReferenceRemarks call_reference(const ReferenceCall& call, const Expectations& into,
                                const ReferenceCache* cache) {
  if (cache == nullptr) return compute_reference(call, into);
  const CachedCall cached = as_cached_call(call, into);
  if (const auto rest = cache->load(cached)) {
    for (std::size_t i = 0; i < into.size(); ++i) {
      if (into[i]) restore_expected(rest->at("expected").at(i), into[i]->abi());
    }
    auto remarks = decode<ReferenceRemarks>(rest->at("remarks"));
    remarks.is_cached = true;
    return remarks;
  }

  ReferenceRemarks remarks;
  const double seconds = seconds_taken_by([&] { remarks = compute_reference(call, into); });
  cache->store(cached, seconds, [&] {
    Json expected = Json::array();
    for (const auto& expectation : into)
      expected.push_back(expectation ? describe_expected(expectation->abi()) : Json{});
    return Json{{"expected", expected}, {"remarks", encode(remarks)}};
  });
  return remarks;
}

bool call_review(const ReviewCall& call, Named<double>& metrics, const ReferenceCache* cache) {
  const Problem& problem = call.problem;
  const CachedCall cached{problem, Json::array({"review", call.output_digest}), call.buffers, {}};
  if (const auto rest = cache != nullptr ? cache->load(cached) : std::nullopt) {
    decode_into(*rest, metrics);
    return true;
  }

  struct Figures {
    Named<double>& all;
    Named<double> own;
  } figures{metrics, {}};
  const auto on_metric = [](void* context, const char* name, double value) noexcept {
    auto& [all, own] = *static_cast<Figures*>(context);
    for (Named<double>* list : {&all, &own}) record_metric(list, name, value);
  };
  const gh_review api{sizeof api, &figures, call.buffers.data(), on_metric};
  const gh_operation& abi = problem.operation().abi;
  const double seconds = seconds_taken_by([&] {
    call_plugin(
        [&](gh_error* error) { return abi.review(abi.user, problem.instance(), &api, error); });
  });
  if (cache != nullptr) cache->store(cached, seconds, [&] { return encode(figures.own); });
  return false;
}

}  // namespace gpuharness
