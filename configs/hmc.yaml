benchmarks:
  # Every operation on a small grid. The three extents of the first differ, and the second is the
  # one that the transforms of `tuned` are compiled for.
  - &small {op: hmc/eigenvalues, params: &sizes {grid: 20x24x16, studies: 45}}
  - {<<: *small, op: hmc/fields}
  - {<<: *small, op: hmc/log_posterior}
  - {op: hmc/gradient, params: &pruned {grid: 12x32x12, box: 5x15x7, studies: 45}}
  - {<<: *small, op: hmc/update}
  - {<<: *small, op: hmc/kinetic}
  - {op: hmc/trajectory, params: {<<: *pruned, steps: 10}}
  - {<<: *small, op: hmc/random_effects}
  - {<<: *small, op: hmc/accumulate, params: {<<: *sizes, differences: true}}

  # A short trajectory for compute-sanitizer, whose time grows with the number of launches.
  - {op: hmc/trajectory, params: {<<: *pruned, steps: 2}, timing: false}

  # A chain with all three phases and a Gibbs step, which is short enough for compute-sanitizer.
  # With one field its buffers are the smallest of any chain here, so the sanitizer chooses it.
  - op: hmc/chain
    timing: false
    params: {grid: 12x32x12, box: 4x3x5, studies: 7, fields: 1, steps: 2, warm_up: 1, burn_in: 1,
             iterations: 5, thin: 2, epsilon: 0.02}

  # Chains that are long enough to recover the values that their foci were simulated from.
  # A longer burn-in would raise epsilon until the chain sometimes stalls.
  - op: hmc/chain
    variants: [original, cufft, host]
    timing: false
    params: &recovery {grid: 8x6x10, box: 4x3x5, spacing: 16, studies: 24, foci: 400, epsilon: 0.06,
                       steps: 10, warm_up: 10, burn_in: 70, iterations: 400, thin: 4}
  - op: hmc/chain
    when: cuda
    variants: [tuned]
    timing: false
    params: {<<: *recovery, grid: 12x32x12, steps: 12}

  # The headline cases, at the published size.
  - op: hmc/gradient
    when: cuda
    require: {variant: tuned, gpu: &h100 "*H100*HBM3*", speedup_over: cufft, at_least: 1.8}
  - {op: hmc/update, when: cuda}
  - {op: hmc/kinetic, when: cuda}
  - op: hmc/trajectory
    when: cuda
    params: {steps: 51}
    timing: &few {min_samples: 6}
    require:
      - {variant: cufft, gpu: *h100, time_at_most_s: 22.95e-3}  # 450 µs a step
      - {variant: tuned, gpu: *h100, time_at_most_s: 9.18e-3}  # 180 µs a step
      - {variant: tuned, gpu: *h100, speedup_over: cufft, at_least: 2.3}
  - op: hmc/chain
    when: cuda
    variants: [tuned]
    params: {warm_up: 0, burn_in: 5, iterations: 5, epsilon: 0.002}
    timing: *few
