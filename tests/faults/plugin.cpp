// Deliberately wrong variants, named BACKEND_FAULT, and a few right ones to hold beside them.
#include "gpuharness/plugin.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

#include "tests/faults/faults.hpp"
#include "tests/faults/races.hpp"

namespace faults {
namespace {

// In the order of Fault.
constexpr std::array fault_names{"right",
                                 "writes_nothing",
                                 "leaves_the_tail",
                                 "leaves_one",
                                 "needs_zeroed_output",
                                 "needs_old_scratch",
                                 "writes_before",
                                 "writes_past",
                                 "overruns_scratch",
                                 "overruns_state",
                                 "reads_past",
                                 "changes_input",
                                 "gives_nan",
                                 "gives_infinity",
                                 "ten_bit_mantissa",
                                 "right_at_first",
                                 "wrong_when_timed",
                                 "remembers_its_answer",
                                 "wrong_one_in_a_hundred",
                                 "writes_to_null",
                                 "needs_zeroed_scratch",
                                 "loses_the_sign_of_zero",
                                 "peeks_before",
                                 "peeks_past",
                                 "peeks_far_past",
                                 "wrong_at_first",
                                 "flickers",
                                 "wobbles",
                                 "needs_alignment"};

// One multiplication, so one rounding.
void state_triples(const Triple& op, gh::Reference& ref) {
  if (ref.input_set() == gh::InputSet::declared) std::puts("the reference runs");
  for (std::size_t i = 0; i < op.n; ++i) {
    const double y = 3.0 * ref[op.x][i];
    ref.expect(op.y, i, y, gh::roundings<float>(1) * std::abs(y));
  }
  ref.derived(op.y);
  if (op.n > any_zero) ref.expect_bits(op.y, signed_zero, 3 * ref[op.x][signed_zero]);
}

void make_triples(const Triple& op, gh::Inputs& in) {
  in.fill_uniform(op.x);
  if (op.n <= any_zero) return;
  in[op.x][signed_zero] = -0.0F;
  in[op.x][any_zero] = 0;
}

void add_triple(gh::Plugin& plugin) {
  auto triple = plugin.operation<Triple>("triple", state_triples).inputs(make_triples);
  std::size_t number = 0;
  for (const std::string name : fault_names) {
    const auto with = [fault = static_cast<Fault>(number++)](auto* backend) {
      return [=](const Triple& op, gh::Setup& setup) { return backend(fault, op, setup); };
    };
    triple.host(("host_" + name).c_str(), with(on_host));
    triple.cuda(("cuda_" + name).c_str(), GH_IF_CUDA(with(on_gpu)));
    if (name != "right" && name != "wobbles") continue;
    triple.host(("host_reproducible_" + name).c_str(), with(on_host), {.reproducible = true});
    triple.cuda(("cuda_reproducible_" + name).c_str(), GH_IF_CUDA(with(on_gpu)),
                {.reproducible = true});
  }

  using Launch = gh::Launch;
  triple.host("host_hangs", hang_on_host)
      .host("host_throws", [](const Triple&, Launch&) { throw std::runtime_error{"no luck"}; })
      .host("host_aborts", [](const Triple&, Launch&) { std::abort(); })
      .host("host_exits", [](const Triple&, Launch&) { std::_Exit(0); })
      .host("host_declines",
            [](const Triple&, gh::Setup&) -> gh::Launcher { throw gh::Unsupported{"n is odd"}; })
      .host("host_floods", flood_from_host)
      .host("host_leaves_a_thread", leaving_a_thread)
      .cuda("cuda_floods", GH_IF_CUDA(flood_from_gpu))
      .cuda("cuda_ignores_the_stream", GH_IF_CUDA((forking<false, true>)))
      .cuda("cuda_never_joins", GH_IF_CUDA((forking<true, false>)))
      .cuda("cuda_forks_and_joins", GH_IF_CUDA((forking<true, true>)))
      .cuda("cuda_pins_the_cache", GH_IF_CUDA(pinning_the_cache))
      .cuda("cuda_hangs", GH_IF_CUDA(hang_on_gpu))
      .cuda("cuda_launch_error", GH_IF_CUDA(launch_too_many_threads))
      .cuda("cuda_reads_early", GH_IF_CUDA(reading_early))
      .cuda("cuda_forgets_the_stream", GH_IF_CUDA(forgetting_the_stream));

  // In the order of Habit.
  number = 0;
  for (const std::string name :
       {"synchronises", "uses_plain_thrust", "allocates_and_frees", "allocates_in_the_stream",
        "copies_from_pageable", "launches_2000_times", "leaks_a_little", "leaks_much",
        "leaks_in_the_stream"}) {
    [[maybe_unused]] const auto habit = static_cast<Habit>(number++);
    const auto set_up = GH_IF_CUDA(
        ([=](const Triple& op, gh::Setup& setup) { return with_habit(habit, op, setup); }));
    triple.cuda(("cuda_" + name).c_str(), set_up);
    if (name == "synchronises")
      triple.cuda("cuda_declares_that_it_waits", set_up, {.synchronises = true});
  }
}

void add_races(gh::Plugin& plugin) {
  auto sums =
      plugin.operation<BlockSums>("block_sums", [](const BlockSums& op, gh::Reference& ref) {
        const std::size_t length = op.x.count / op.blocks;
        for (std::size_t i = 0; i < op.blocks; ++i)
          ref.expect_total(op.y, i, ref[op.x].subspan(i * length, length));
      });
  // In the order of Race.
  std::size_t number = 0;
  for (const std::string name :
       {"right", "no_syncwarp", "reuses_a_tile", "wrong_shuffle_mask", "no_wait_for_a_copy",
        "no_wait_for_a_launch", "overruns_shared_memory"}) {
    [[maybe_unused]] const auto race = static_cast<Race>(number++);
    sums.cuda(("cuda_" + name).c_str(), GH_IF_CUDA(([=](const BlockSums& op, gh::Setup& setup) {
                return racing(race, op, setup);
              })));
  }
}

void add_total(gh::Plugin& plugin) {
  const auto state = [](const Total& op, gh::Reference& ref) {
    ref.expect_bits(op.sum, 0, ref[op.words][0]);
  };
  plugin.operation<Total>("total", state)
      .inputs([](const Total& op, gh::Inputs& in) { in[op.words][0] = in.random(op.words).bits(); })
      .host("host_skims", skim_on_host)
      .cuda("cuda_skims", GH_IF_CUDA(skim_on_gpu));
}

}  // namespace
}  // namespace faults

GPUHARNESS_PLUGIN(plugin, "faults") {
  faults::add_triple(plugin);
  faults::add_total(plugin);
  faults::add_other_operations(plugin);
  faults::add_races(plugin);
  faults::add_formulas(plugin);
  faults::add_weak_operations(plugin);
}
