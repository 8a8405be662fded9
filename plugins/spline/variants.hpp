// The set-ups of every operation's three variants.
#pragma once

#include "gpuharness/launch.hpp"
#include "plugins/spline/job/operations.hpp"

namespace spline {

namespace original {
gh::Launcher set_up(const EvalVgl& job, gh::Setup& setup);
gh::Launcher set_up(const Sum& job, gh::Setup& setup);
gh::Launcher set_up(const Move& job, gh::Setup& setup);
gh::Launcher set_up(const GradLapl& job, gh::Setup& setup);
gh::Launcher set_up(const NlRatio& job, gh::Setup& setup);
gh::Launcher set_up(const Derivs& job, gh::Setup& setup);
gh::Launcher set_up(const Update& job, gh::Setup& setup);
gh::Launcher set_up(const Sweep& job, gh::Setup& setup);
}  // namespace original

namespace tuned {
gh::Launcher set_up(const EvalVgl& job, gh::Setup& setup);
gh::Launcher set_up(const Sum& job, gh::Setup& setup);
gh::Launcher set_up(const Move& job, gh::Setup& setup);
gh::Launcher set_up(const GradLapl& job, gh::Setup& setup);
gh::Launcher set_up(const NlRatio& job, gh::Setup& setup);
gh::Launcher set_up(const Derivs& job, gh::Setup& setup);
gh::Launcher set_up(const Update& job, gh::Setup& setup);
gh::Launcher set_up(const Sweep& job, gh::Setup& setup);
}  // namespace tuned

namespace host {
gh::Launcher set_up(const EvalVgl& job, gh::Setup& setup);
gh::Launcher set_up(const Sum& job, gh::Setup& setup);
gh::Launcher set_up(const Move& job, gh::Setup& setup);
gh::Launcher set_up(const GradLapl& job, gh::Setup& setup);
gh::Launcher set_up(const NlRatio& job, gh::Setup& setup);
gh::Launcher set_up(const Derivs& job, gh::Setup& setup);
gh::Launcher set_up(const Update& job, gh::Setup& setup);
gh::Launcher set_up(const Sweep& job, gh::Setup& setup);
}  // namespace host

}  // namespace spline
