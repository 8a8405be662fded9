// The variants' set-ups.
#pragma once

#include "gpuharness/launch.hpp"
#include "plugins/cert/operation.hpp"

namespace cert {

gh::Launcher original(const Check& check, gh::Setup& setup);  // with or without the debug outputs

gh::Launcher batched(const Check& check, gh::Setup& setup);
gh::Launcher tuned(const Check& check, gh::Setup& setup);
gh::Launcher host(const Check& check, gh::Setup& setup);

gh::Launcher batched_debug(const Check& check, gh::Setup& setup);
gh::Launcher tuned_debug(const Check& check, gh::Setup& setup);
gh::Launcher host_debug(const Check& check, gh::Setup& setup);

}  // namespace cert
