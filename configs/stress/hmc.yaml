benchmarks:
  # The operations that all.yaml leaves out at the published size, and the smallest eigenvalues.
  - &full {op: hmc/eigenvalues, when: cuda, params: {all_rho: [0, 0.35]}}
  - {<<: *full, op: hmc/fields}
  - {<<: *full, op: hmc/log_posterior}
  - {<<: *full, op: hmc/gradient}
  - {op: hmc/random_effects, when: cuda}
  - {op: hmc/accumulate, when: cuda, params: {differences: [false, true]}}
  - {op: hmc/chain, when: cuda, timing: false, params: {epsilon: 0.002}}

  # Without data a chain must reproduce the priors.
  - op: hmc/chain
    timing: false
    params: {grid: 4x3x2, foci: 0, studies: 4, epsilon: 0.25, steps: 6, burn_in: 100, iterations: 1000}

  # Recovery from 3,105 foci.
  - op: hmc/chain
    timing: false
    params: {grid: 12x14x10, box: 6x7x5, spacing: 14, studies: 40, publications: 20, foci: 3105,
             epsilon: 0.1, steps: 12, warm_up: 50, burn_in: 400, iterations: 800, thin: 10}
