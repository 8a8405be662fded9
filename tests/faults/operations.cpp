// Operations that try the judging itself: answers, in-place outputs, and weak or broken references.
#include <array>
#include <cstdlib>

#include "gpuharness/plugin.hpp"
#include "tests/faults/faults.hpp"

namespace faults {
namespace {

// y += 1, in place: right only if the harness restores y before every launch.
struct Increment {
  explicit Increment(gh::Problem& p) : y{p.inout<std::uint8_t>("y", {2, 3})} {}
  gh::InOut<std::uint8_t> y;
};

void add_increment(gh::Plugin& plugin) {
  const auto state = [](const Increment& op, gh::Reference& ref) {
    for (std::size_t i = 0; i < op.y.count; ++i) {
      ref.expect_bits(op.y, i, static_cast<std::uint8_t>((ref[op.y][i] + 1) % 256));
    }
  };
  plugin.operation<Increment>("increment", state)
      .host("host", [](const Increment& op, gh::Launch& on) {
        for (std::size_t i = 0; i < op.y.count; ++i) ++on[op.y][i];
      });
}

// Two outputs of answers about the numbers 0 to 9. Whether 5 is large is left undecided.
struct Classify {
  explicit Classify(gh::Problem& p)
      : odd{p.output<std::int32_t>("odd", 10)}, large{p.output<std::uint8_t>("large", 10)} {}
  gh::Output<std::int32_t> odd;
  gh::Output<std::uint8_t> large;
};

void add_classify(gh::Plugin& plugin) {
  const auto state = [](const Classify& op, gh::Reference& ref) {
    ref.name_answers(op.odd, "odd", "even");
    for (std::size_t i = 0; i < 10; ++i) {
      ref.expect_answer(op.odd, i, i % 2 == 1);
      ref.expect_answer(op.large, i, i > 5);
    }
    ref.expect_undecided(op.large, 5, false);
  };
  const auto large_from = [](int least, int written) {
    return [=](const Classify& op, gh::Launch& on) {
      for (int i = 0; i < 10; ++i) on[op.odd][i] = i % 2 * i;
      for (int i = 0; i < written; ++i) on[op.large][i] = i >= least ? 0xff : 0;
    };
  };
  plugin.operation<Classify>("classify", state)
      .host("right", large_from(5, 10))
      .host("eager", large_from(3, 10))
      .host("shy", large_from(7, 10))
      .host("leaves_a_yes", large_from(5, 9));

  const auto leave_undecided = [state](std::size_t first) {
    return [=](const Classify& op, gh::Reference& ref) {
      state(op, ref);
      for (std::size_t i = first; i < 10; ++i) ref.expect_undecided(op.large, i, i > 5);
    };
  };
  plugin.operation<Classify>("decides_nothing", leave_undecided(0)).host("host", large_from(5, 10));
  plugin.operation<Classify>("decides_no_yes", leave_undecided(5)).host("host", large_from(5, 10));
}

// Operations whose reference is at fault, with a right variant.
void add_bad_references(gh::Plugin& plugin) {
  const auto add = [&](const char* name, auto reference) {
    plugin.operation<Triple>(name, reference).host("host", [](const Triple& op, gh::Setup& setup) {
      return on_host(Fault::none, op, setup);
    });
  };
  add("reference_aborts", [](const Triple&, gh::Reference&) { std::abort(); });
  add("reference_forgets", [](const Triple& op, gh::Reference& ref) { ref.expect(op.y, 0, 0, 9); });
  add("reference_samples_nothing", [](const Triple& op, gh::Reference& ref) { ref.sampled(op.y); });
}

// Right variants under checks of different strictness, for the audit.
void add_weak_checks(gh::Plugin& plugin) {
  const auto add = [&](const char* name, double slack) {
    const auto state = [=](const Triple& op, gh::Reference& ref) {
      for (std::size_t i = 0; i < op.n; ++i) {
        const double y = 3.0 * ref[op.x][i];
        ref.expect(op.y, i, y, slack * std::abs(y));
      }
    };
    return plugin.operation<Triple>(name, state)
        .host("host",
              [](const Triple& op, gh::Setup& setup) { return on_host(Fault::none, op, setup); });
  };
  add("allows_one_percent", 0.01);
  add("has_tame_inputs", gh::roundings<float>(1)).inputs([](const Triple& op, gh::Inputs& in) {
    in.fill(op.x, [](std::size_t, gh::Random&) { return 1; });
  });
}

// Right for the knob values 1 and 2. The others are quicker, by doing nothing or by crashing.
void add_knobbed(gh::Plugin& plugin) {
  const auto state = [](const Triple& op, gh::Reference& ref) {
    for (std::size_t i = 0; i < op.n; ++i) ref.expect_bits(op.y, i, 3 * ref[op.x][i]);
  };
  const auto set_up = [](const Triple& op, gh::Setup& setup) {
    constexpr std::array ways{Fault::writes_nothing, Fault::none, Fault::none,
                              Fault::writes_to_null};
    return on_host(ways.at(setup.knob("way")), op, setup);
  };
  plugin.operation<Triple>("knobbed", state).host("host", set_up, {.knobs = {{"way", 1, {0, 3}}}});
}

struct CrashesWhenDeclared {
  explicit CrashesWhenDeclared(gh::Problem& p) : y{p.output<float>("y", 1)} {
    if (p.boolean("crash", false)) std::abort();
  }
  gh::Output<float> y;
};

}  // namespace

void add_other_operations(gh::Plugin& plugin) {
  add_increment(plugin);
  add_classify(plugin);
  add_bad_references(plugin);
  add_weak_checks(plugin);
  add_knobbed(plugin);
  plugin.operation<CrashesWhenDeclared>("crashes_when_declared", [](const auto&, gh::Reference&) {})
      .host("host", [](const auto&, gh::Launch&) {});
}

}  // namespace faults
