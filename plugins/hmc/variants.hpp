// The set-up function of each variant.
#pragma once

#include "gpuharness/launch.hpp"
#include "plugins/hmc/operation/operations.hpp"

namespace hmc {

template <class Op>
gh::Launcher set_up_original(const Op& op, gh::Setup& setup);

template <class Op>
gh::Launcher set_up_cufft(const Op& op, gh::Setup& setup);

template <class Op>
gh::Launcher set_up_tuned(const Op& op, gh::Setup& setup);

template <class Op>
gh::Launcher set_up_host(const Op& op, gh::Setup& setup);

gh::Launcher set_up_cublas_update(const Update& op, gh::Setup& setup);
gh::Launcher set_up_cublas_kinetic(const Kinetic& op, gh::Setup& setup);

}  // namespace hmc
