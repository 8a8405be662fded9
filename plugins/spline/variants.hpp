// The set-up function of each variant, for every operation.
#pragma once

#include "gpuharness/launch.hpp"
#include "plugins/spline/operation/operations.hpp"

namespace spline {

namespace original {
gh::Launcher set_up(const EvalVgl& op, gh::Setup& setup);
gh::Launcher set_up(const Sum& op, gh::Setup& setup);
gh::Launcher set_up(const Move& op, gh::Setup& setup);
gh::Launcher set_up(const GradLapl& op, gh::Setup& setup);
gh::Launcher set_up(const NlRatio& op, gh::Setup& setup);
gh::Launcher set_up(const Derivs& op, gh::Setup& setup);
gh::Launcher set_up(const Update& op, gh::Setup& setup);
gh::Launcher set_up(const Sweep& op, gh::Setup& setup);
}  // namespace original

namespace tuned {
gh::Launcher set_up(const EvalVgl& op, gh::Setup& setup);
gh::Launcher set_up(const Sum& op, gh::Setup& setup);
gh::Launcher set_up(const Move& op, gh::Setup& setup);
gh::Launcher set_up(const GradLapl& op, gh::Setup& setup);
gh::Launcher set_up(const NlRatio& op, gh::Setup& setup);
gh::Launcher set_up(const Derivs& op, gh::Setup& setup);
gh::Launcher set_up(const Update& op, gh::Setup& setup);
gh::Launcher set_up(const Sweep& op, gh::Setup& setup);
}  // namespace tuned

namespace host {
gh::Launcher set_up(const EvalVgl& op, gh::Setup& setup);
gh::Launcher set_up(const Sum& op, gh::Setup& setup);
gh::Launcher set_up(const Move& op, gh::Setup& setup);
gh::Launcher set_up(const GradLapl& op, gh::Setup& setup);
gh::Launcher set_up(const NlRatio& op, gh::Setup& setup);
gh::Launcher set_up(const Derivs& op, gh::Setup& setup);
gh::Launcher set_up(const Update& op, gh::Setup& setup);
gh::Launcher set_up(const Sweep& op, gh::Setup& setup);
}  // namespace host

}  // namespace spline
