// The set-up function of each variant, and the typed arguments that they all take.
#pragma once

#include <algorithm>
#include <type_traits>

#include "gpuharness/launch.hpp"
#include "plugins/scan/operation/operations.hpp"

namespace scan {

// T is the working type: float, double, or an unsigned integer, whose overflow is defined.
template <class T>
struct ScanArgs {
  const T* input;
  T* output;
  std::size_t n;
  T init;
  Kind kind;
};

// Calls set_up with the ScanArgs for the problem's element type, and returns its launcher.
template <class SetUp>
gh::Launcher with_args(const Scan& scan, const gh::Setup& setup, const SetUp& set_up) {
  const auto typed = [&]<class Stored>(Stored init) -> gh::Launcher {
    using Unsigned = std::conditional_t<sizeof(Stored) == 4, std::uint32_t, std::uint64_t>;
    using T = std::conditional_t<std::is_integral_v<Stored>, Unsigned, Stored>;
    return set_up(ScanArgs<T>{static_cast<const T*>(setup[scan.input]),
                              static_cast<T*>(setup[scan.output]), scan.n, static_cast<T>(init),
                              scan.kind});
  };
  return std::visit(typed, scan.init);
}

// `additions` is counted from the variant's code. Adding padding is exact, so the depth is at most
// n + 1.
inline void declare_depth(const gh::Setup& setup, std::size_t n, std::size_t additions) {
  setup.depth(std::min(additions, n + 1));
}

inline constexpr int max_vt = 16;

gh::Launcher set_up_original(const Scan& scan, gh::Setup& setup);
gh::Launcher set_up_original2(const Scan& scan, gh::Setup& setup);
gh::Launcher set_up_thrust(const Scan& scan, gh::Setup& setup);
gh::Launcher set_up_cub(const Scan& scan, gh::Setup& setup);
gh::Launcher set_up_tuned(const Scan& scan, gh::Setup& setup);
gh::Launcher set_up_host(const Scan& scan, gh::Setup& setup);

}  // namespace scan
