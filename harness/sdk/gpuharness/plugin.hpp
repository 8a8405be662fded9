// The header that a plugin's registration includes. docs/plugins.md is the guide.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "gpuharness/records.hpp"

namespace gh {

// A variant's own setting. It changes the speed, never the job.
struct Knob {
  const char* name;
  std::int64_t fallback;
  Range<std::int64_t> range;
  const char* help = "";
};

struct VariantOptions {
  bool vendor = false;           // a library's way: the baseline of the speed-ups
  bool synchronises = false;     // waits for the GPU, or queues more launches than the driver holds
  bool reproducible = false;     // gives the same bits in every launch, and is held to that
  std::vector<Knob> knobs = {};  // NOLINT(readability-redundant-member-init): may be left out
};

template <class Op>
class Operation {
 public:
  Operation(detail::Records& records, detail::OperationRecord& record)
      : records_{records}, record_{record} {}

  Operation& summary(const char* text) {
    record_.summary = text;
    return *this;
  }

  // generate(const Op&, Inputs&)
  template <class Generate>
  Operation& inputs(Generate generate) {
    record_.generate = [=](const void* op, Inputs& in) { generate(typed(op), in); };
    return *this;
  }

  // look(const Op&, Review&)
  template <class Look>
  Operation& review(Look look) {
    record_.review = [=](const void* op, Review& result) { look(typed(op), result); };
    return *this;
  }

  // `body` is a launch, (const Op&, Launch&), or a set-up, (const Op&, Setup&), that returns one.
  template <class Body>
  Operation& cuda(const char* name, Body body, const VariantOptions& options = {}) {
    return add(name, GH_BACKEND_CUDA, body, options);
  }

  template <class Body>
  Operation& host(const char* name, Body body, const VariantOptions& options = {}) {
    return add(name, GH_BACKEND_HOST, body, options);
  }

 private:
  static const Op& typed(const void* op) { return *static_cast<const Op*>(op); }

  template <class Body>
  Operation& add(const char* name, std::uint32_t backend, [[maybe_unused]] Body body,
                 const VariantOptions& options) {
    detail::VariantRecord& variant = records_.variants.emplace_back();
    variant.operation = records_.plugin + "/" + record_.name;
    variant.name = name;
    variant.backend = backend;
    variant.flags = (options.vendor ? GH_VARIANT_VENDOR : 0) |
                    (options.synchronises ? GH_VARIANT_SYNCHRONISES : 0) |
                    (options.reproducible ? GH_VARIANT_REPRODUCIBLE : 0);
    for (const Knob& knob : options.knobs) {
      variant.knobs.push_back(
          {sizeof(gh_knob), knob.name, knob.help, knob.fallback, knob.range.min, knob.range.max});
    }
    if constexpr (std::is_invocable_v<Body, const Op&, Launch&>) {
      variant.set_up = [=](const void* op, Setup&) -> Launcher {
        return [=](Launch& on) { body(typed(op), on); };
      };
    } else if constexpr (!std::is_null_pointer_v<Body>) {
      static_assert(std::is_invocable_r_v<Launcher, Body, const Op&, Setup&>,
                    "a variant takes (const Op&, gh::Launch&), or takes (const Op&, gh::Setup&) "
                    "and returns a copyable function of gh::Launch&");
      variant.set_up = [=](const void* op, Setup& setup) -> Launcher {
        return body(typed(op), setup);
      };
    }
    return *this;
  }

  detail::Records& records_;
  detail::OperationRecord& record_;
};

class Plugin {
 public:
  explicit Plugin(detail::Records& records) : records_{records} {}

  // Op is built as Op{problem, arguments...}; reference(const Op&, Reference&) states its outputs.
  template <class Op, class State, class... Arguments>
  Operation<Op> operation(const char* name, State reference, Arguments... arguments) {
    detail::OperationRecord& record = records_.operations.emplace_back();
    record.name = name;
    record.open = [=](Problem& problem) {
      return std::make_shared<const Op>(problem, arguments...);
    };
    record.reference = [=](const void* op, Reference& ref) {
      reference(*static_cast<const Op*>(op), ref);
    };
    return {records_, record};
  }

 private:
  detail::Records& records_;
};

}  // namespace gh

// Reported in results.json. The project's CMake function defines both.
#ifndef GPUHARNESS_COMPILER
#define GPUHARNESS_COMPILER __VERSION__
#endif
#ifndef GPUHARNESS_COMPILER_FLAGS
#define GPUHARNESS_COMPILER_FLAGS ""
#endif

// Defines the entry point. The block that follows registers operations on the gh::Plugin
// `variable`. NOLINTBEGIN(bugprone-macro-parentheses): `variable` is a declaration's name
#define GPUHARNESS_PLUGIN(variable, plugin_name)                                      \
  static void gpuharness_register(gh::Plugin& variable);                              \
  extern "C" gh_status gpuharness_plugin(const gh_plugin** plugin, gh_error* error) { \
    return gh::detail::at_boundary(error, [&] {                                       \
      static gh::detail::Records records;                                             \
      static const gh_plugin* const published = [] {                                  \
        records.plugin = plugin_name;                                                 \
        gh::Plugin registrar{records};                                                \
        gpuharness_register(registrar);                                               \
        return records.publish(GPUHARNESS_COMPILER, GPUHARNESS_COMPILER_FLAGS);       \
      }();                                                                            \
      *plugin = published;                                                            \
    });                                                                               \
  }                                                                                   \
  static void gpuharness_register(gh::Plugin& variable)
// NOLINTEND(bugprone-macro-parentheses)
