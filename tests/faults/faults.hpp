// y = 3x, done wrongly in many ways. Each fault is written once, and runs on both backends.
#pragma once

#include <cmath>
#include <cstdint>

#include "gpuharness/launch.hpp"
#include "gpuharness/problem.hpp"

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
};

struct Arrays {
  const float* x;
  float* y;
  float* scratch;  // n elements
  float* state;    // n elements
  std::int64_t n;
  std::int64_t launch;  // counted from 0
};

GH_HOST_DEVICE inline float with_ten_bits(float x) {
  int exponent = 0;
  const float mantissa = std::frexp(x, &exponent);
  return std::ldexp(std::round(2048 * mantissa), exponent - 11);
}

// The faults that give a wrong value. The harness rehearses once, then checks twice, then times.
GH_HOST_DEVICE inline float value_of(Fault fault, const Arrays& a, std::int64_t i) {
  const float right = 3 * a.x[i];
  const auto at_seven = [&](bool is_due, float wrong) { return is_due && i == 7 ? wrong : right; };
  switch (fault) {
    case Fault::needs_zeroed_output:
      return a.y[i] + right;
    case Fault::needs_old_scratch:
      return a.scratch[i];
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

// The faults that write to a wrong place. One thread commits them, after its own element.
GH_HOST_DEVICE inline void stray(Fault fault, const Arrays& a) {
  if (fault == Fault::writes_before) a.y[-1] = 0;
  if (fault == Fault::writes_past) a.y[a.n] = 0;
  if (fault == Fault::overruns_scratch) a.scratch[a.n] = 0;
  if (fault == Fault::overruns_state) a.state[a.n] = 0;
  if (fault == Fault::changes_input) const_cast<float*>(a.x)[0] = 5;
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
gh::Launcher synchronising(const Triple& op, gh::Setup& setup);

}  // namespace faults
