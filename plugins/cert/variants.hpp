// The set-up function of each variant.
#pragma once

#include "gpuharness/launch.hpp"
#include "plugins/cert/operation/operations.hpp"

namespace cert {

gh::Launcher original(const CertOp& op, gh::Setup& setup);  // with or without the debug outputs

gh::Launcher batched(const CertOp& op, gh::Setup& setup);
gh::Launcher tuned(const CertOp& op, gh::Setup& setup);
gh::Launcher host(const CertOp& op, gh::Setup& setup);

gh::Launcher batched_debug(const CertOp& op, gh::Setup& setup);
gh::Launcher tuned_debug(const CertOp& op, gh::Setup& setup);
gh::Launcher host_debug(const CertOp& op, gh::Setup& setup);

}  // namespace cert
