benchmarks:
  # The knots and their neighbours, for the least and the most parameters.
  - op: spline/eval_vgl
    timing: false
    params: {parameters: [2, 10, 60], functor: [1, 4, 0], radii: [1, 1025, 300_001]}
    zip: [parameters, functor]

  # One case to a column: a lone electron; one pair; a single spin, either way; a cutoff at the
  # Wigner-Seitz radius; a basis far from reduced; positions 100 cells away; a pair 0.001 apart;
  # all electrons in a few bins; the most species and parameters; a cell wider than two cutoffs.
  - &systems
    op: spline/two_body_sum
    timing: false
    params: &columns
      walkers: 2
      electrons: [1, 2, 33, 40, 75, 75, 75, 67, 90, 70, 50, 420]
      up: [1, 1, 33, 0, 41, 32, 9, 34, 45, 35, 20, 215]
      cell: [general, open, orthorhombic, open, general, skewed, general, orthorhombic, general,
             open, general, general]
      distribution: [uniform, uniform, drifted, uniform, uniform, drifted, drifted, close, clumped,
                     close, uniform, uniform]
      species: [1, 1, 2, 3, 2, 2, 2, 2, 2, 1, 16, 2]
      parameters: [2, 10, 10, 3, 10, 10, 10, 10, 10, 33, 60, 10]
    zip: [electrons, up, cell, distribution, species, parameters]
  - {<<: *systems, op: spline/two_body_ratio}
  - {<<: *systems, op: spline/two_body_ratio_grad}
  - {<<: *systems, op: spline/two_body_grad}
  - {<<: *systems, op: spline/two_body_grad_lapl}
  - {<<: *systems, op: spline/two_body_nl_ratio, params: {<<: *columns, jobs: 23}}
  - {<<: *systems, op: spline/two_body_derivs}
  - {<<: *systems, op: spline/one_body_sum}
  - {<<: *systems, op: spline/one_body_ratio}
  - {<<: *systems, op: spline/one_body_ratio_grad}
  - {<<: *systems, op: spline/one_body_grad}
  - {<<: *systems, op: spline/one_body_grad_lapl}
  - {<<: *systems, op: spline/one_body_nl_ratio, params: {<<: *columns, jobs: 23}}
  - {<<: *systems, op: spline/one_body_derivs}
  - {<<: *systems, op: spline/sweep}

  # The electrons on both sides of the spins' boundary, and moves from nothing to many cells.
  - &moves
    op: spline/two_body_ratio_grad
    timing: false
    params: {walkers: 67, electrons: 45, up: 20, electron: [19, 20, 44], step: [0, 0.5, 300]}
    zip: [electron, step]
  - {<<: *moves, op: spline/one_body_ratio_grad}
  - {<<: *moves, op: spline/update}
  - op: spline/sweep
    timing: false
    params: {walkers: 1, electrons: 450, cell: orthorhombic, step: [0, 30]}

  # Rules that do not fill the kernels' groups of points, and one job for each electron.
  - &rules
    op: spline/two_body_nl_ratio
    timing: false
    params: {walkers: 2, electrons: 37, points: [1, 13, 50, 128], jobs: [0, 1, 9, 3]}
    zip: [points, jobs]
  - {<<: *rules, op: spline/one_body_nl_ratio}

  # The knobs. The largest case has more than 32 tiles of one spin.
  - op: spline/two_body_grad_lapl
    variants: [tuned]
    timing: false
    params: {walkers: 2, electrons: [75, 1100], up: [41, 1060]}
    knobs: {symmetric: [0, 1], batch: 3}
    zip: [electrons, up]
  - &warps
    op: spline/sweep
    variants: [tuned]
    timing: false
    params: {walkers: 2, electrons: 100}
    knobs: {warps: [1, 3, 16]}
  - {<<: *warps, op: spline/two_body_ratio_grad}

  # The bit masks, on every system above. Then a crystal that takes them by default, a clump that
  # fills the list of candidates several times, and the most electrons.
  - {<<: *systems, op: spline/two_body_grad_lapl, variants: [tuned], knobs: {masks: 2}}
  - op: spline/two_body_grad_lapl
    variants: [tuned]
    timing: false
    params: {walkers: 1, electrons: [1301, 1301, 4096], distribution: [uniform, clumped, uniform]}
    zip: [electrons, distribution]

  # The sweep of large walkers, on small ones: every system above, then moves from nothing to many
  # cells, which reach more than 32 rows and several images of each.
  - {<<: *systems, op: spline/sweep, variants: [tuned], knobs: {bins_from: 0}}
  - op: spline/sweep
    variants: [tuned]
    timing: false
    params: {walkers: 1, electrons: 450, cell: [skewed, open], step: [0, 30]}
    knobs: {bins_from: 0, warps: 2, sift: [0, 1]}

  # A walker that is binned by default, whose last batch has one move.
  - op: spline/sweep
    variants: [tuned]
    timing: false
    params: {walkers: 1, electrons: 2049, up: 1000}
    knobs: {warps: 32}
