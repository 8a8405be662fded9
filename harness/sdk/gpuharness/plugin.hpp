// The header that a plugin's registration includes. docs/plugins.md is the guide.
#pragma once

#if __cplusplus < 202002L
#error "gpuharness plugins are C++20: compile with -std=c++20"
#endif

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

#include "gpuharness/records.hpp"
#include "gpuharness/template_knob.hpp"
#include "gpuharness/variants.hpp"

namespace gh {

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
    if constexpr (std::is_invocable_v<const Generate&, const Op&, Inputs&>) {
      record_.generate = [=](const void* op, Inputs& in) { generate(typed(op), in); };
    } else {
      static_assert(detail::never<Op>, "a generator takes (const Op&, gh::Inputs&)");
    }
    return *this;
  }

  // look(const Op&, Review&)
  template <class Look>
  Operation& review(Look look) {
    if constexpr (std::is_invocable_v<const Look&, const Op&, Review&>) {
      record_.review = [=](const void* op, Review& result) { look(typed(op), result); };
    } else {
      static_assert(detail::never<Op>, "a review takes (const Op&, gh::Review&)");
    }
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
    [[maybe_unused]] detail::VariantRecord& variant =
        detail::add_variant(records_, records_.plugin + "/" + record_.name, name, backend, options);
    if constexpr (std::is_invocable_v<const Body&, const Op&, Launch&>) {
      variant.set_up = [=](const void* op, Setup&) -> Launcher {
        return [=](Launch& on) { body(typed(op), on); };
      };
    } else if constexpr (detail::SetsUp<Body, const Op&, Setup&>) {
      variant.set_up = [=](const void* op, Setup& setup) -> Launcher {
        return body(typed(op), setup);
      };
    } else {
      static_assert(std::is_null_pointer_v<Body>,
                    "a variant takes (const Op&, gh::Launch&), or takes (const Op&, gh::Setup&) "
                    "and returns a copyable function of gh::Launch&");
    }
    return *this;
  }

  detail::Records& records_;
  detail::OperationRecord& record_;
};

// Stands in for the reference of an operation that has none yet.
inline constexpr auto no_reference = [](const auto& /*op*/, Reference& /*ref*/) {
  throw BadInput{
      "the operation has no reference. Give --against VARIANT, or \"expected\" in the config."};
};

class Plugin {
 public:
  explicit Plugin(detail::Records& records) : records_{records} {}

  // Op is built as Op{problem, arguments...}; reference(const Op&, Reference&) states its outputs.
  template <class Op, class State, class... Arguments>
  Operation<Op> operation(const char* name, State reference, Arguments... arguments) {
    detail::OperationRecord& record = records_.operations.emplace_back();
    record.name = name;
    if constexpr (!std::is_constructible_v<Op, Problem&, const Arguments&...>) {
      static_assert(detail::never<Op>, "an operation needs a constructor that takes gh::Problem&");
    } else if constexpr (!std::is_invocable_v<const State&, const Op&, Reference&>) {
      static_assert(detail::never<Op>, "a reference takes (const Op&, gh::Reference&)");
    } else {
      record.open = [=](Problem& problem) {
        return std::make_shared<const Op>(problem, arguments...);
      };
      record.reference = [=](const void* op, Reference& ref) {
        reference(*static_cast<const Op*>(op), ref);
      };
    }
    return {records_, record};
  }

  // Another plugin's operation, "plugin/name", to add variants to.
  Extension extend(const char* operation) { return {records_, operation}; }

 private:
  detail::Records& records_;
};

}  // namespace gh

// Reported in results.json. The CMake functions define both.
#ifndef GPUHARNESS_COMPILER
#define GPUHARNESS_COMPILER __VERSION__
#endif
#ifndef GPUHARNESS_COMPILER_FLAGS
#define GPUHARNESS_COMPILER_FLAGS ""
#endif

// Defines the entry point. The block that follows registers operations on the gh::Plugin
// `variable`. NOLINTBEGIN(bugprone-macro-parentheses): `variable` is a declaration's name
#define GPUHARNESS_PLUGIN(variable, plugin_name)                                 \
  [[gnu::cold]] static void gpuharness_register(gh::Plugin& variable);           \
  extern "C" [[gnu::cold]] gh_status gpuharness_plugin(const gh_plugin** plugin, \
                                                       gh_error* error) {        \
    return gh::detail::at_boundary(error, [&] {                                  \
      static gh::detail::Records records;                                        \
      static const gh_plugin* const published = [] {                             \
        records.plugin = plugin_name;                                            \
        gh::Plugin registrar{records};                                           \
        gpuharness_register(registrar);                                          \
        return records.publish(GPUHARNESS_COMPILER, GPUHARNESS_COMPILER_FLAGS);  \
      }();                                                                       \
      *plugin = published;                                                       \
    });                                                                          \
  }                                                                              \
  static void gpuharness_register(gh::Plugin& variable)
// NOLINTEND(bugprone-macro-parentheses)
