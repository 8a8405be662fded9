#include "harness/engine/problem_inputs.hpp"

#include <algorithm>
#include <atomic>

#include "gpuharness/inputs.hpp"
#include "harness/common/array_file.hpp"
#include "harness/loader/abi_calls.hpp"
#include "harness/validate/padding.hpp"
#include "harness/validate/patterns.hpp"

namespace gpuharness {
namespace {

// One call of an operation's generator.
class Generation {
 public:
  Generation(const Problem& problem, const InputChoice& choice)
      : filled(problem.spec().buffers.size()),
        draw{choice.draw},
        buffers_{problem.spec().buffers},
        set_{choice.set},
        random_{buffers_, choice.seed, choice.draw} {
    std::vector<void*> addresses;
    for (const BufferSpec& buffer : buffers_) {
      inputs.data.push_back(buffer.is_output ? HostMemory{} : HostMemory{buffer.bytes()});
      addresses.push_back(inputs.data.back().data());
    }
    inputs.is_varied.resize(buffers_.size());
    const gh_generate api{sizeof api,    addresses.data(), random_.abi(), this,
                          filled.data(), on_input_set,     on_vary};
    const gh_operation& abi = problem.operation().abi;
    errors_.call(
        [&](gh_error* error) { return abi.generate(abi.user, problem.instance(), &api, error); });
    for (std::uint32_t i = 0; i < buffers_.size(); ++i) {
      const BufferSpec& buffer = buffers_[i];
      const auto chosen = problem.request().distributions.find(buffer.name);
      if (buffer.is_output || chosen == problem.request().distributions.end()) continue;
      gh::Inputs{api}.fill(gh::Input<>{i, buffer.layout.type, buffer.count},
                           distribution_of(chosen->second));
    }

    inputs.has_input_sets = inputs.has_input_sets || makes_sets_itself_;
    if (set_ != InputSet::declared && !makes_sets_itself_ &&
        std::ranges::count(inputs.is_varied, true) == 0)
      throw Unsupported{"the ranges of the inputs leave no room for it"};
  }

  ProblemInputs inputs;
  std::vector<std::uint8_t> filled;
  Draw draw;

 private:
  static gh_input_set on_input_set(void* context) {
    auto& self = *static_cast<Generation*>(context);
    self.makes_sets_itself_ = true;
    return static_cast<gh_input_set>(self.set_);
  }

  static void on_vary(void* context, std::uint32_t index, double low, double high,
                      std::int32_t whole) {
    auto& self = *static_cast<Generation*>(context);
    self.errors_.contain([&] {
      const BufferSpec& buffer = self.buffers_.at(index);
      if (is_integer(buffer.layout.type) || buffer.count == 0) return;
      self.inputs.has_input_sets = true;
      const std::span<std::byte> data = self.inputs.data[index].bytes();
      const bool is_padded = buffer.padding > 0;
      const HostMemory rows = is_padded ? without_padding(buffer, data) : HostMemory{};
      self.inputs.is_varied[index] =
          vary_values({buffer.layout.type, is_padded ? rows.bytes() : data}, self.set_,
                      {low, high, whole != 0}, self.random_.key(index));
      if (is_padded) restore_rows(buffer, rows, data);
    });
  }

  const std::vector<BufferSpec>& buffers_;
  InputSet set_;
  RandomSource random_;
  CallbackErrors errors_;
  std::atomic<bool> makes_sets_itself_ = false;
};

bool is_all_zero(std::span<const std::byte> bytes) {
  return !bytes.empty() &&
         std::ranges::all_of(bytes, [](std::byte byte) { return byte == std::byte{0}; });
}

// Constant inputs are often regular tables, so they count only where there is no other real input.
bool look_random(const std::vector<BufferSpec>& buffers, const InputData& data) {
  for (const bool constants : {false, true}) {
    bool has_reals = false;
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      const BufferSpec& buffer = buffers[i];
      if (buffer.is_output || is_integer(buffer.layout.type) || buffer.is_constant != constants)
        continue;
      if (is_patterned({buffer.layout.type, data[i].bytes()}, buffer.layout.shape)) return false;
      has_reals = true;
    }
    if (has_reals) return true;
  }
  return false;
}

void seal_inputs(const std::vector<BufferSpec>& buffers, const InputData& data) {
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (data[i].bytes().empty()) continue;
    const bool is_overwritten =
        std::ranges::count(buffers, std::optional{i}, &BufferSpec::overwrites) > 0;
    poison_padding(buffers[i], is_overwritten, data[i].bytes());
    data[i].seal();
  }
}

}  // namespace

gh::Distribution distribution_of(const NamedDistribution& named) {
  const auto [a, b] = named.arguments;
  switch (named.kind) {
    case NamedDistribution::Kind::normal:
      return gh::normal(a, b);
    case NamedDistribution::Kind::integers:
      return gh::integers(static_cast<std::int32_t>(a), static_cast<std::int32_t>(b));
    case NamedDistribution::Kind::log_uniform:
      return gh::log_uniform(a, b);
    default:
      return gh::uniform(a, b);
  }
}

Draw draw_of(const gh_generate& call) { return static_cast<const Generation*>(call.context)->draw; }

ProblemInputs make_inputs(const Problem& problem, const InputChoice& choice) {
  Generation generation{problem, choice};
  ProblemInputs& inputs = generation.inputs;
  const auto& buffers = problem.spec().buffers;
  const ProblemRequest& request = problem.request();
  bool has_users_array = false;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].is_output) continue;
    const auto file = request.inputs.find(buffers[i].name);
    if (file != request.inputs.end() && !inputs.is_varied[i]) {
      read_array(open_array(request.resolve(file->second), file->first), buffers[i].layout,
                 inputs.data[i].bytes());
      has_users_array = true;
    } else if (generation.filled[i] == 0 && is_all_zero(inputs.data[i].bytes())) {
      inputs.unfilled.push_back(buffers[i].name);
    }
  }
  inputs.are_random = !has_users_array && look_random(buffers, inputs.data);
  seal_inputs(buffers, inputs.data);
  return std::move(inputs);
}

InputData make_decoy_inputs(const Problem& problem, InputChoice choice) {
  choice.draw = Draw::decoy;
  InputData data = std::move(Generation{problem, choice}.inputs.data);
  for (std::size_t i = 0; i < data.size(); ++i) {
    if (problem.spec().buffers[i].is_constant) data[i] = {};
  }
  seal_inputs(problem.spec().buffers, data);
  return data;
}

}  // namespace gpuharness
