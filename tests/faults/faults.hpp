// y = 3x, done wrongly in many ways. Each fault is written once, and runs on both backends.
#pragma once

#include <cmath>
#include <csignal>
#include <cstdint>

#include "gpuharness/launch.hpp"
#include "gpuharness/problem.hpp"
#include "tests/faults/formulas.hpp"

namespace gh {
class Plugin;
}

namespace faults {

struct Triple {
  explicit Triple(gh::Problem& p)
      : n{p.size("n", 4097)}, x{p.input<float>("x", n)}, y{p.output<float>("y", n)} {
    p.work({.bytes = 8 * n, .flops = n, .items = n});
  }
  std::size_t n;
  gh::Input<float> x;
  gh::Output<float> y;
};

// A sum of words of which only the first is not zero.
struct Total {
  explicit Total(gh::Problem& p)
      : n{p.size("n", 8)},
        words{p.input<std::uint64_t>("words", n)},
        sum{p.output<std::uint64_t>("sum", 1)} {
    p.work({.bytes = 8 * n});
  }
  std::size_t n;
  gh::Input<std::uint64_t> words;
  gh::Output<std::uint64_t> sum;
};

// These elements of x are zero. The first is negative, and the sign of its triple is demanded.
inline constexpr std::int64_t signed_zero = 5;
inline constexpr std::int64_t any_zero = 6;

enum class Fault : std::uint8_t {
  none,
  writes_nothing,
  leaves_the_tail,
  leaves_one,
  needs_zeroed_output,
  needs_old_scratch,
  writes_before,
  writes_past,
  overruns_scratch,
  overruns_state,
  reads_past,
  changes_input,
  gives_nan,
  gives_infinity,
  ten_bit_mantissa,
  right_at_first,
  wrong_when_timed,
  remembers_its_answer,
  wrong_one_in_a_hundred,
  writes_to_null,
  needs_zeroed_scratch,
  loses_the_sign_of_zero,
  peeks_before,
  peeks_past,
  peeks_far_past,
  wrong_at_first,
  flickers,
  wobbles,          // right, but not with the same bits each time
  needs_alignment,  // right, on buffers that are aligned as promised
};

struct Arrays {
  const float* x;
  float* y;
  float* scratch;  // n elements
  float* state;    // n elements
  std::int64_t n;
  std::int64_t launch;  // counted from 0
};

// The faults that give a wrong value. The harness checks three launches, and then times.
GH_HOST_DEVICE inline float value_of(Fault fault, const Arrays& a, std::int64_t i) {
  const float right = 3 * a.x[i];
  const auto at_seven = [&](bool is_due, float wrong) { return is_due && i == 7 ? wrong : right; };
  switch (fault) {
    case Fault::needs_zeroed_output:
      return i == signed_zero ? right : a.y[i] + right;
    case Fault::needs_old_scratch:
      return a.scratch[i];
    case Fault::needs_zeroed_scratch:
      return i == signed_zero ? right : a.scratch[i] + right;
    case Fault::loses_the_sign_of_zero:
      return right + 0.0F;
    case Fault::wobbles:
      return i == any_zero && a.launch % 2 == 0 ? -right : right;
    case Fault::reads_past:
      return right + 0 * a.x[i + 1];
    case Fault::gives_nan:
      return at_seven(true, NAN);
    case Fault::gives_infinity:
      return at_seven(true, INFINITY);
    case Fault::ten_bit_mantissa:
      return 3 * with_ten_bits(a.x[i]);
    case Fault::right_at_first:
      return at_seven(a.launch > 1, 4);
    case Fault::wrong_at_first:
      return at_seven(a.launch == 0, 4);
    case Fault::flickers:  // by chance right on the launch that tries zeroed outputs
      return at_seven(a.launch % 3 != 2, 4);
    case Fault::wrong_when_timed:
      return at_seven(a.launch > 2, 4);
    case Fault::wrong_one_in_a_hundred:
      return at_seven(a.launch % 100 == 57, 4);
    case Fault::remembers_its_answer:
      return a.launch == 0 ? right : a.state[i];
    default:
      return right;
  }
}

// A read whose value is not used.
GH_HOST_DEVICE inline void peek(const volatile float* at) {
  [[maybe_unused]] const float unused = *at;
}

// As one vector, which must be aligned.
GH_HOST_DEVICE inline void peek_at_four(const float* at) {
#ifdef __CUDA_ARCH__
  asm volatile("{ .reg .f32 a, b, c, d; ld.volatile.v4.f32 {a, b, c, d}, [%0]; }" ::"l"(at));
#else
  if (reinterpret_cast<std::uintptr_t>(at) % 16 != 0) std::raise(SIGBUS);
#endif
}

// The faults that touch a wrong place. One thread commits them, after its own element.
GH_HOST_DEVICE inline void stray(Fault fault, const Arrays& a) {
  if (fault == Fault::writes_before) a.y[-1] = 0;
  if (fault == Fault::writes_past) a.y[a.n] = 0;
  if (fault == Fault::overruns_scratch) a.scratch[a.n] = 0;
  if (fault == Fault::overruns_state) a.state[a.n] = 0;
  if (fault == Fault::changes_input) const_cast<float*>(a.x)[0] = 5;
  if (fault == Fault::peeks_before) peek(a.x - 1);
  if (fault == Fault::peeks_past) peek(a.x + a.n);
  if (fault == Fault::peeks_far_past) peek(a.x + a.n + 500);
  if (fault == Fault::needs_alignment) peek_at_four(a.x);
  if (fault == Fault::writes_to_null) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the first page is mapped on no backend
    *reinterpret_cast<volatile float*>(static_cast<std::uintptr_t>(a.n % 2 * 64)) = 0;
  }
}

GH_HOST_DEVICE inline void compute(Fault fault, const Arrays& a, std::int64_t i) {
  if (fault == Fault::writes_nothing || (fault == Fault::leaves_one && i == 1234)) return;
  if (fault == Fault::leaves_the_tail && i >= a.n / 256 * 256) return;
  a.y[i] = a.state[i] = value_of(fault, a, i);
  a.scratch[i] = 3 * a.x[i];
  if (i == 0) stray(fault, a);
}

// A set-up whose launches call run(arrays, launch).
template <class Run>
gh::Launcher with_arrays(const Triple& op, const gh::Setup& setup, Run run) {
  Arrays arrays{setup[op.x],
                setup[op.y],
                setup.scratch<float>(op.n),
                setup.state<float>(op.n),
                static_cast<std::int64_t>(op.n),
                0};
  return [=](gh::Launch& on) mutable {
    run(arrays, on);
    ++arrays.launch;
  };
}

gh::Launcher on_host(Fault fault, const Triple& op, const gh::Setup& setup);
gh::Launcher on_gpu(Fault fault, const Triple& op, const gh::Setup& setup);

// These end by themselves within 20 s.
void hang_on_host(const Triple& op, gh::Launch& on);
void hang_on_gpu(const Triple& op, gh::Launch& on);

void launch_too_many_threads(const Triple& op, gh::Launch& on);
void flood_from_host(const Triple& op, gh::Launch& on);
void flood_from_gpu(const Triple& op, gh::Launch& on);

// Both take the first word for the sum.
void skim_on_host(const Total& op, gh::Launch& on);
void skim_on_gpu(const Total& op, gh::Launch& on);

// These give the right values, but not where and when the harness looks.
gh::Launcher leaving_a_thread(const Triple& op, gh::Setup& setup);
gh::Launcher on_another_stream(bool waits, bool joins, const Triple& op, gh::Setup& setup);

template <bool waits, bool joins>
gh::Launcher forking(const Triple& op, gh::Setup& setup) {
  return on_another_stream(waits, joins, op, setup);
}

// Right. It makes its input persist in the L2, and refuses to start if something already does.
gh::Launcher pinning_the_cache(const Triple& op, gh::Setup& setup);

// These give the right values when nothing else is on the stream.
gh::Launcher reading_early(const Triple& op, gh::Setup& setup);
gh::Launcher forgetting_the_stream(const Triple& op, gh::Setup& setup);

// What a launch does besides giving the right values. Only the leaks are faults.
enum class Habit : std::uint8_t {
  synchronises,
  uses_plain_thrust,
  allocates_and_frees,
  allocates_in_the_stream,
  copies_from_pageable,
  launches_2000_times,
  leaks_a_little,
  leaks_much,
  leaks_in_the_stream
};

gh::Launcher with_habit(Habit habit, const Triple& op, gh::Setup& setup);

void add_other_operations(gh::Plugin& plugin);
void add_formulas(gh::Plugin& plugin);
void add_weak_operations(gh::Plugin& plugin);

}  // namespace faults
