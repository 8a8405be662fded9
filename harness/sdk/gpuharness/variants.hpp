// Adding variants to an operation.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "gpuharness/records.hpp"

namespace gh {

// NOLINTBEGIN(readability-redundant-member-init): `= {}` lets an initialiser leave the member out

// A variant's own setting. It changes the speed, never the job.
struct Knob {
  const char* name;
  std::int64_t fallback;
  Range<std::int64_t> range;
  const char* help = "";
  std::vector<std::int64_t> values = {};  // worth searching; by default all of a small range
};

struct VariantOptions {
  bool vendor = false;         // it calls a vendor's library. Speed-ups are given against it
  bool synchronises = false;   // waits for the GPU, or queues more launches than the driver holds
  bool reproducible = false;   // gives the same bits in every launch, and is held to that
  bool baseline = false;       // speed-ups are given against it, where no vendor's variant ran
  Arithmetic arithmetic = {};  // where it is less precise than the reference assumes
  std::vector<Knob> knobs = {};
};

// NOLINTEND(readability-redundant-member-init)

namespace detail {

[[gnu::cold]] inline VariantRecord& add_variant(Records& records, std::string operation,
                                                const char* name, std::uint32_t backend,
                                                const VariantOptions& options) {
  VariantRecord& variant = records.variants.emplace_back();
  variant.operation = std::move(operation);
  variant.name = name;
  variant.backend = backend;
  variant.flags = (options.vendor ? GH_VARIANT_VENDOR : 0) |
                  (options.baseline ? GH_VARIANT_BASELINE : 0) |
                  (options.synchronises ? GH_VARIANT_SYNCHRONISES : 0) |
                  (options.reproducible ? GH_VARIANT_REPRODUCIBLE : 0);
  variant.arithmetic = to_abi(options.arithmetic);
  for (const Knob& knob : options.knobs) {
    const auto& values = variant.knob_values.emplace_back(knob.values);
    variant.knobs.push_back({sizeof(gh_knob), knob.name, knob.help, knob.fallback, knob.range.min,
                             knob.range.max, values.data(), values.size()});
  }
  return variant;
}

// Whether body(arguments...) returns a function that a Launcher can hold.
template <class Body, class... Arguments>
concept SetsUp = std::is_invocable_r_v<Launcher, const Body&, Arguments...> &&
                 std::is_copy_constructible_v<std::invoke_result_t<const Body&, Arguments...>>;

}  // namespace detail

// Another plugin's operation. Its C++ type is unknown here, so a variant is a set-up, (Setup&),
// that finds parameters and buffers by name.
class Extension {
 public:
  Extension(detail::Records& records, std::string operation)
      : records_{records}, operation_{std::move(operation)} {}

  template <class Body>
  Extension& cuda(const char* name, Body body, const VariantOptions& options = {}) {
    return add(detail::add_variant(records_, operation_, name, GH_BACKEND_CUDA, options), body);
  }

  template <class Body>
  Extension& host(const char* name, Body body, const VariantOptions& options = {}) {
    return add(detail::add_variant(records_, operation_, name, GH_BACKEND_HOST, options), body);
  }

 private:
  template <class Body>
  Extension& add([[maybe_unused]] detail::VariantRecord& variant, [[maybe_unused]] Body body) {
    if constexpr (detail::SetsUp<Body, Setup&>) {
      variant.set_up = [=](const void*, Setup& setup) -> Launcher { return body(setup); };
    } else {
      static_assert(std::is_null_pointer_v<Body>,
                    "a variant of another plugin's operation takes (gh::Setup&), and returns a "
                    "copyable function of gh::Launch&");
    }
    return *this;
  }

  detail::Records& records_;
  std::string operation_;
};

}  // namespace gh
