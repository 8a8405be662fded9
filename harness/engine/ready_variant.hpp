// A variant that has been set up in a workspace, and can be launched.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "harness/engine/prepared_problem.hpp"
#include "harness/engine/progress_meter.hpp"
#include "harness/loader/abi_calls.hpp"
#include "harness/loader/lookup.hpp"
#include "harness/measure/timer.hpp"

namespace gpuharness {

class ReadyVariant {
 public:
  // Loads the constant inputs, then runs the variant's set-up.
  ReadyVariant(const LoadedVariant& variant, const Named<std::int64_t>& knobs,
               const PreparedProblem& prepared, Workspace& workspace, Backend& backend);
  ~ReadyVariant() { workspace_.after_reset({}); }
  ReadyVariant(const ReadyVariant&) = delete;
  ReadyVariant& operator=(const ReadyVariant&) = delete;

  // Queues one launch, after which the outputs can be read. The listener may be null.
  void launch(StageListener* listener) {
    launch_alone(listener);
    collect();
  }
  // The two halves of that, of which only the first is timed.
  void launch_alone(StageListener* listener);
  void collect();

  // An unjudged launch that counts as set-up, in which a Python variant compiles and tunes itself.
  // The inputs must have been loaded.
  void warm_up();

  [[nodiscard]] std::optional<std::uint64_t> depth() const { return depth_; }
  [[nodiscard]] gh::Arithmetic arithmetic() const { return gh::arithmetic_from(abi_.arithmetic); }
  [[nodiscard]] bool is_python() const { return variant_.is_python; }
  [[nodiscard]] bool has_stages() const { return has_stages_; }
  // How long the set-up took, with the work that it queued.
  [[nodiscard]] double setup_s() const { return setup_s_; }

 private:
  static ReadyVariant& self(void* context) { return *static_cast<ReadyVariant*>(context); }
  static std::int64_t on_knob(void* context, const char* name);
  template <void* (Workspace::*add)(std::size_t)>
  static void* on_memory(void* context, std::size_t bytes);
  static void on_depth(void* context, std::uint64_t depth);
  static const gh_value* on_parameter(void* context, const char* name, std::uint32_t kind);
  static const gh_buffer* on_buffer(void* context, const char* name, std::uint32_t flags,
                                    gh_type type, std::uint32_t* index);
  static const gh_buffer* on_buffer_at(void* context, std::uint32_t index);
  static void on_begin_stage(void* context, const char* name);
  static void on_end_stage(void* context);
  static void on_progress(void* context, std::uint64_t done, std::uint64_t total);

  void set_up(const PreparedProblem& prepared);
  void call_hook(decltype(gh_variant::collect) hook);

  const LoadedVariant& variant_;
  const gh_variant& abi_;
  const Named<std::int64_t>& knobs_;
  const Problem& problem_;
  std::optional<Problem> in_own_build_;
  const void* instance_;  // the one that the variant's own plugin made, or null
  Lookup lookup_{problem_};
  Workspace& workspace_;
  Backend& backend_;
  gh_launch launch_api_;
  CallbackErrors errors_;
  std::optional<std::uint64_t> depth_;
  StageListener* listener_ = nullptr;
  ProgressMeter progress_;
  bool has_stages_ = false;
  double setup_s_ = 0;
  std::shared_ptr<void> plan_;
};

}  // namespace gpuharness
