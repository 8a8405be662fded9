// Adapts a plugin's C++ callables to the C ABI. Plugins use plugin.hpp, not these names.
// What runs once is marked cold, so that a plugin's build spends less time on optimising it.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "gpuharness/abi.h"
#include "gpuharness/error.hpp"
#include "gpuharness/inputs.hpp"
#include "gpuharness/launch.hpp"
#include "gpuharness/problem.hpp"
#include "gpuharness/reference.hpp"

namespace gh::detail {

// A harness that is older than these headers hands over shorter structs.
template <class Abi>
const Abi& complete(const Abi* api) {
  if (api->size < sizeof(Abi)) {
    throw BadInput{"the plugin was built for a newer gpuharness. Rebuild it with this one's SDK."};
  }
  return *api;
}

struct Instance {
  std::shared_ptr<const void> operation;
  std::vector<Input<>> inputs;
  std::vector<Distribution> distributions;
};

// A variant of another plugin's operation is given no instance.
inline const void* operation_in(const void* instance) {
  return instance == nullptr ? nullptr : static_cast<const Instance*>(instance)->operation.get();
}

struct OperationRecord {
  std::string name;
  std::string summary;
  std::function<std::shared_ptr<const void>(Problem&)> open;
  std::function<void(const void*, Inputs&)> generate;
  std::function<void(const void*, Reference&)> reference;
  std::function<void(const void*, Review&)> review;
  gh_operation abi{};

  const gh_operation* publish() {
    abi = {sizeof abi,
           name.c_str(),
           summary.c_str(),
           this,
           call_open,
           call_close,
           call_generate,
           call_reference,
           review ? call_review : nullptr,
           GH_OPERATION_IN_PARTS};
    return &abi;
  }

 private:
  static const OperationRecord& self(const void* user) {
    return *static_cast<const OperationRecord*>(user);
  }

  [[gnu::cold]] static gh_status call_open(const void* user, const gh_problem* api, void** instance,
                                           gh_error* error) {
    return at_boundary(error, [&] {
      Problem problem{complete(api)};
      auto operation = self(user).open(problem);
      *instance = new Instance{std::move(operation), problem.inputs(), problem.distributions()};
    });
  }

  static void call_close(const void* /*user*/, void* instance) {
    delete static_cast<Instance*>(instance);
  }

  static gh_status call_generate(const void* user, const void* instance, const gh_generate* api,
                                 gh_error* error) {
    return at_boundary(error, [&] {
      Inputs in{complete(api)};
      const auto& generate = self(user).generate;
      const Instance& opened = *static_cast<const Instance*>(instance);
      for (std::size_t i = 0; i < opened.inputs.size(); ++i) {
        const Distribution& values = opened.distributions[i];
        if (!generate || values.sample != nullptr) in.fill(opened.inputs[i], values);
      }
      if (generate) generate(operation_in(instance), in);
    });
  }

  static gh_status call_reference(const void* user, const void* instance, const gh_reference* api,
                                  gh_error* error) {
    return at_boundary(error, [&] {
      Reference ref{complete(api)};
      begin_reference(arithmetic_from(api->arithmetic));
      self(user).reference(operation_in(instance), ref);
      if (reference_run.used_arithmetic) *api->used_arithmetic = 1;
    });
  }

  static gh_status call_review(const void* user, const void* instance, const gh_review* api,
                               gh_error* error) {
    return at_boundary(error, [&] {
      Review result{complete(api)};
      self(user).review(operation_in(instance), result);
    });
  }
};

struct VariantRecord {
  std::string operation;
  std::string name;
  std::uint32_t backend{};
  std::uint32_t flags{};
  gh_arithmetic arithmetic{};
  std::vector<gh_knob> knobs;
  std::list<std::vector<std::int64_t>> knob_values;
  std::function<Launcher(const void*, Setup&)> set_up;  // empty if this build lacks the variant
  std::vector<const gh_knob*> knob_list;
  gh_variant abi{};

  const gh_variant* publish() {
    for (const gh_knob& knob : knobs) knob_list.push_back(&knob);
    abi = {sizeof abi,
           operation.c_str(),
           name.c_str(),
           backend,
           flags,
           knob_list.data(),
           knob_list.size(),
           this,
           call_set_up,
           set_up ? call_launch : nullptr,
           call_tear_down,
           arithmetic,
           nullptr,
           nullptr};
    return &abi;
  }

 private:
  // A plugin has its own copy of the CUDA runtime, so only it can see that a launch was refused.
  static void check_launches([[maybe_unused]] const void* user) {
#ifdef GPUHARNESS_CUDA
    if (static_cast<const VariantRecord*>(user)->backend == GH_BACKEND_CUDA) {
      check(cudaGetLastError());
    }
#endif
  }

  [[gnu::cold]] static gh_status call_set_up(const void* user, const void* instance,
                                             const gh_setup* api, void** plan, gh_error* error) {
    return at_boundary(error, [&] {
      Setup setup{complete(api)};
      Launcher launcher =
          static_cast<const VariantRecord*>(user)->set_up(operation_in(instance), setup);
      check_launches(user);
      *plan = new Launcher{std::move(launcher)};
    });
  }

  static gh_status call_launch(const void* user, const void* /*instance*/, void* plan,
                               const gh_launch* api, gh_error* error) {
    return at_boundary(error, [&] {
      Launch on{complete(api)};
      (*static_cast<Launcher*>(plan))(on);
      check_launches(user);
    });
  }

  static void call_tear_down(const void* /*user*/, void* plan) {
    delete static_cast<Launcher*>(plan);
  }
};

// Lists, because the ABI holds pointers to the records.
struct Records {
  std::string plugin;
  std::list<OperationRecord> operations;
  std::list<VariantRecord> variants;
  std::vector<const gh_operation*> operation_list;
  std::vector<const gh_variant*> variant_list;
  gh_plugin abi{};

  [[gnu::cold]] const gh_plugin* publish(const char* compiler, const char* flags) {
    for (auto& operation : operations) operation_list.push_back(operation.publish());
    for (auto& variant : variants) variant_list.push_back(variant.publish());
    abi = {sizeof abi,
           GH_ABI_VERSION,
           plugin.c_str(),
           compiler,
           flags,
           operation_list.data(),
           operation_list.size(),
           variant_list.data(),
           variant_list.size()};
    return &abi;
  }
};

}  // namespace gh::detail
