benchmarks:
  # Odd, prime and shortest extents; a box that fills the grid; both ends of rho's range.
  - &grids
    op: hmc/gradient
    timing: false
    params:
      grid: [10x12x8, 9x7x11, 2x3x5, 13x6x4]
      box: [5x6x4, 9x7x11, 1x1x1, 7x1x3]
      spacing: [12, 16, 20, 20]
      all_rho: [0.35, 2]
      studies: 6
    zip: [grid, box, spacing]
  - {<<: *grids, op: hmc/eigenvalues}
  - {<<: *grids, op: hmc/fields}
  - {<<: *grids, op: hmc/log_posterior}

  # One of everything and the most of everything; around the original's tile of 42 studies and its
  # block of 512; no data at all.
  - &counts
    op: hmc/gradient
    timing: false
    params: &count_lists
      grid: 10x12x8
      fields: [1, 2, 3, 4, 5, 8, 3]
      covariates: [1, 5, 3, 4, 6, 16, 4]
      studies: [1, 41, 42, 43, 85, 515, 5]
      foci: [1, 300, 300, 300, 900, 2000, 0]
    zip: [fields, covariates, studies, foci]
  - {<<: *counts, op: hmc/log_posterior}
  - {<<: *counts, op: hmc/random_effects}
  - {<<: *counts, op: hmc/trajectory, params: {<<: *count_lists, steps: 3}}
  - {<<: *counts, op: hmc/accumulate, params: {<<: *count_lists, differences: [false, true]}}
  - &lengths {op: hmc/update, timing: false, params: {grid: [2x3x5, 33x35x37], fields: [1, 3]}}
  - {<<: *lengths, op: hmc/kinetic}

  # One step, and reflections at each bound.
  - op: hmc/trajectory
    timing: false
    params: {grid: 9x12x8, studies: 12, steps: [1, 20], all_rho: [0.351, 1.999], epsilon: 0.02}

  # Chains with a phase missing, with rejections, and with one, two and more samples in the maps.
  - op: hmc/chain
    timing: false
    params:
      grid: 6x5x4
      studies: 7
      steps: 3
      warm_up: [0, 12, 5]
      burn_in: [0, 0, 62]
      iterations: [1, 10, 13]
      epsilon: [0.001, 0.05, 0.15]
      differences: [false, true, true]
    zip: [warm_up, burn_in, iterations, epsilon, differences]

  # The small grid that `tuned` is compiled for: a box that is odd, whole, or one voxel;
  # every way to fill a block with fields; more groups than one batch; no data at all.
  - &pruned
    op: hmc/gradient
    timing: false
    params: &pruned_lists
      grid: 12x32x12
      box: [5x15x7, 12x32x12, 1x1x1, 11x2x12, 6x31x3, 6x16x6, 6x16x6]
      fields: [3, 1, 2, 4, 5, 8, 3]
      covariates: [4, 1, 5, 4, 6, 16, 4]
      studies: [45, 3, 4, 12, 400, 20, 5]
      foci: [600, 300, 9, 300, 2000, 300, 0]
      all_rho: [0, 0.35, 2, 0, 0, 0, 0]
    zip: [box, fields, covariates, studies, foci, all_rho]
  - {<<: *pruned, op: hmc/trajectory, params: {<<: *pruned_lists, steps: 3}}
  - op: hmc/trajectory
    timing: false
    params: {grid: 12x32x12, studies: 12, steps: [1, 12], all_rho: [0.351, 1.999], epsilon: 0.02}
    zip: [steps, all_rho]
  - op: hmc/chain
    timing: false
    params: {grid: 12x32x12, studies: 7, steps: 2, warm_up: 2, burn_in: 3, iterations: 6,
             epsilon: 0.05, differences: true}

  # Grids that are not compiled in: odd extents, every radix, and up to four rounds on an axis.
  - &general
    op: hmc/gradient
    variants: [tuned]
    timing: false
    params: &general_lists
      grid: [15x9x5, 16x27x6, 200x4x3, 4x162x5, 3x2x320, 20x18x24]
      box: [15x9x5, 7x13x1, 199x3x2, 2x81x5, 3x1x290, 9x8x11]
      spacing: 16
      fields: [3, 5, 1, 2, 1, 8]
      covariates: [4, 6, 1, 2, 3, 16]
      studies: 12
    zip: [grid, box, fields, covariates]
  - {<<: *general, op: hmc/trajectory, params: {<<: *general_lists, steps: 3}}
