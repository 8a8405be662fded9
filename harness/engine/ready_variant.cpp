#include "harness/engine/ready_variant.hpp"

#include <fmt/format.h>

#include <chrono>

#include "harness/engine/elapsed.hpp"
#include "harness/measure/nvtx.hpp"

namespace gpuharness {

ReadyVariant::ReadyVariant(const LoadedVariant& variant, const Named<std::int64_t>& knobs,
                           const PreparedProblem& prepared, Workspace& workspace, Backend& backend)
    : variant_{variant},
      abi_{variant.abi},
      knobs_{knobs},
      problem_{prepared.problem()},
      instance_{variant.is_extension ? nullptr : problem_.instance()},
      workspace_{workspace},
      backend_{backend},
      launch_api_{sizeof launch_api_, this,           workspace.addresses(),
                  backend.stream(),   on_begin_stage, on_end_stage,
                  on_progress} {
  if (variant.own_operation) {
    instance_ = in_own_build_.emplace(problem_.in_build(*variant.own_operation)).instance();
  }
  workspace.load_constants(prepared.inputs());
  if (abi_.set_up != nullptr) set_up(prepared);
  if (abi_.prepare != nullptr) workspace.after_reset([this] { call_hook(abi_.prepare); });
}

void ReadyVariant::set_up(const PreparedProblem& prepared) {
  std::vector<const void*> constants;
  constants.reserve(prepared.buffers().size());
  for (std::size_t i = 0; i < prepared.buffers().size(); ++i) {
    constants.push_back(prepared.buffers()[i].is_constant ? prepared.inputs()[i].data() : nullptr);
  }
  const gh_setup api{sizeof api,
                     this,
                     workspace_.addresses(),
                     constants.data(),
                     backend_.stream(),
                     on_knob,
                     on_memory<&Workspace::add_scratch>,
                     on_memory<&Workspace::add_state>,
                     on_depth,
                     on_parameter,
                     on_buffer,
                     on_buffer_at};
  backend_.synchronise();  // the constants' upload is no part of the set-up's time
  const auto start = std::chrono::steady_clock::now();
  errors_.call([&](gh_error* error) {
    void* plan = nullptr;
    const gh_status status = abi_.set_up(abi_.user, instance_, &api, &plan, error);
    const auto tear_down = [&abi = abi_](void* made) {
      if (abi.tear_down != nullptr) abi.tear_down(abi.user, made);
    };
    if (status == GH_OK) plan_.reset(plan, tear_down);
    return status;
  });
  backend_.synchronise();
  setup_s_ = seconds_since(start);
}

void ReadyVariant::warm_up() {
  const NvtxRange range{"warm-up"};
  const auto start = std::chrono::steady_clock::now();
  workspace_.reset(finite_poison);
  launch(nullptr);
  backend_.synchronise();
  setup_s_ += seconds_since(start);
}

void ReadyVariant::call_hook(decltype(gh_variant::collect) hook) {
  if (variant_.has_own_stream()) backend_.synchronise();
  errors_.call([&](gh_error* error) { return hook(abi_.user, plan_.get(), error); });
}

void ReadyVariant::collect() {
  if (abi_.collect != nullptr) call_hook(abi_.collect);
}

void ReadyVariant::launch_alone(StageListener* listener) {
  if (variant_.has_own_stream()) backend_.synchronise();
  const NvtxRange range{"launch"};
  listener_ = listener;
  progress_ = {};
  errors_.call([&](gh_error* error) {
    return abi_.launch(abi_.user, instance_, plan_.get(), &launch_api_, error);
  });
}

std::int64_t ReadyVariant::on_knob(void* context, const char* name) {
  for (const auto& [knob, value] : self(context).knobs_) {
    if (knob == name) return value;
  }
  self(context).errors_.contain([&] {
    throw CaseFailure{
        fmt::format(R"(its set-up reads a knob "{}" that it does not declare)", name)};
  });
  return 1;
}

template <void* (Workspace::*add)(std::size_t)>
void* ReadyVariant::on_memory(void* context, std::size_t bytes) {
  void* memory = nullptr;
  self(context).errors_.contain([&] {
    if (bytes > std::size_t{1} << 56)
      throw CaseFailure{fmt::format("its set-up asks for {} bytes", bytes)};
    memory = (self(context).workspace_.*add)(bytes);
  });
  return memory;
}

void ReadyVariant::on_depth(void* context, std::uint64_t depth) {
  ReadyVariant& variant = self(context);
  variant.depth_ = depth;
  variant.errors_.contain([&] {
    const auto limit = variant.problem_.spec().depth_limit;
    if (!limit) throw CaseFailure{"it declares a depth, but the operation sets no depth limit"};
    if (depth <= *limit) return;
    throw CaseFailure{
        fmt::format("it declares a depth of {}, above the operation's limit of {}", depth, *limit)};
  });
}

const gh_value* ReadyVariant::on_parameter(void* context, const char* name, std::uint32_t kind) {
  ReadyVariant& variant = self(context);
  const gh_value* value = nullptr;
  variant.errors_.contain([&] { value = &variant.lookup_.parameter(text_of(name), kind); });
  return value;
}

const gh_buffer* ReadyVariant::on_buffer(void* context, const char* name, std::uint32_t flags,
                                         gh_type type, std::uint32_t* index) {
  ReadyVariant& variant = self(context);
  const gh_buffer* buffer = nullptr;
  variant.errors_.contain([&] {
    buffer = &variant.lookup_.buffer(text_of(name), (flags & GH_BUFFER_OUTPUT) != 0, type, *index);
  });
  return buffer;
}

const gh_buffer* ReadyVariant::on_buffer_at(void* context, std::uint32_t index) {
  const auto& buffers = self(context).problem_.spec().buffers;
  if (index >= buffers.size()) return nullptr;
  const BufferSpec& buffer = buffers[index];
  return on_buffer(context, buffer.name.c_str(), buffer.is_output ? GH_BUFFER_OUTPUT : 0,
                   GH_ANY_TYPE, &index);
}

void ReadyVariant::on_begin_stage(void* context, const char* name) {
  ReadyVariant& variant = self(context);
  variant.has_stages_ = true;
  push_range(name);
  if (variant.listener_) variant.errors_.contain([&] { variant.listener_->begin_stage(name); });
}

void ReadyVariant::on_end_stage(void* context) {
  ReadyVariant& variant = self(context);
  if (variant.listener_) variant.errors_.contain([&] { variant.listener_->end_stage(); });
  pop_range();
}

void ReadyVariant::on_progress(void* context, std::uint64_t done, std::uint64_t total) {
  ReadyVariant& variant = self(context);
  variant.errors_.contain([&] { variant.progress_.advance(done, total); });
}

}  // namespace gpuharness
