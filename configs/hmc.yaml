benchmarks:
  # Every operation on a small grid, whose three extents differ.
  - &small {op: hmc/eigenvalues, params: &sizes {grid: 20x24x16, studies: 45}}
  - {<<: *small, op: hmc/fields}
  - {<<: *small, op: hmc/log_posterior}
  - {<<: *small, op: hmc/gradient}
  - {<<: *small, op: hmc/update}
  - {<<: *small, op: hmc/kinetic}
  - {<<: *small, op: hmc/trajectory, params: {<<: *sizes, steps: 10}}
  - {<<: *small, op: hmc/random_effects}
  - {<<: *small, op: hmc/accumulate, params: {<<: *sizes, differences: true}}

  # A chain that is long enough to recover the values that its foci were simulated from.
  # A longer burn-in would raise epsilon until the chain sometimes stalls.
  - op: hmc/chain
    timing: false
    params: {grid: 8x6x10, box: 4x3x5, spacing: 16, studies: 24, foci: 400, epsilon: 0.06,
             steps: 10, warm_up: 10, burn_in: 70, iterations: 400, thin: 4}

  # The headline cases, at the published size.
  - op: hmc/gradient
    when: cuda
    require: {variant: tuned, gpu: &h100 "*H100*HBM3*", speedup_over: cufft, at_least: 1.5}
  - {op: hmc/update, when: cuda}
  - {op: hmc/kinetic, when: cuda}
  - op: hmc/trajectory
    when: cuda
    params: {steps: 51}
    timing: &few {min_samples: 6}
    require:
      - {variant: cufft, gpu: *h100, time_at_most_s: 22.95e-3}  # 450 µs a step
      - {variant: tuned, gpu: *h100, time_at_most_s: 10.2e-3}  # 200 µs a step
      - {variant: tuned, gpu: *h100, speedup_over: cufft, at_least: 2.3}
  - op: hmc/chain
    when: cuda
    variants: [tuned]
    params: {warm_up: 0, burn_in: 5, iterations: 5, epsilon: 0.002}
    timing: *few
