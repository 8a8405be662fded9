benchmarks:
  # Every operation against the original, from few small walkers to many large ones.
  - &sizes
    op: spline/two_body_sum
    when: cuda
    params:
      walkers: [16, 1024, 128, 16, 1024]
      electrons: [240, 192, 384, 3072, 1536]
      cell: [open, general, orthorhombic, general, general]
    zip: [walkers, electrons, cell]
    timing: {budget_s: 0.1, min_samples: 6}
    require: &no_slower {variant: tuned, gpu: "*H100*HBM3*", speedup_over: original, at_least: 1}
  - {<<: *sizes, op: spline/two_body_ratio}
  - {<<: *sizes, op: spline/two_body_ratio_grad}
  - {<<: *sizes, op: spline/two_body_grad}
  - {<<: *sizes, op: spline/two_body_grad_lapl}
  - {<<: *sizes, op: spline/two_body_nl_ratio}
  - {<<: *sizes, op: spline/two_body_derivs}
  - {<<: *sizes, op: spline/one_body_sum}
  - {<<: *sizes, op: spline/one_body_ratio}
  - {<<: *sizes, op: spline/one_body_ratio_grad}
  - {<<: *sizes, op: spline/one_body_grad}
  - {<<: *sizes, op: spline/one_body_grad_lapl}
  - {<<: *sizes, op: spline/one_body_nl_ratio}
  - {<<: *sizes, op: spline/one_body_derivs}
  - {<<: *sizes, op: spline/update}
  - {<<: *sizes, op: spline/sweep}
  - {op: spline/eval_vgl, when: cuda, params: {radii: [2^12, 2^25]}, require: *no_slower}

  # The size of NiO S256. A limit is twice what as many electrons take in walkers of 1,536.
  - &largest
    op: spline/two_body_derivs
    when: cuda
    variants: [tuned]
    params: {walkers: 128, electrons: 12288}
  - {<<: *largest, op: spline/one_body_sum}
  - {<<: *largest, op: spline/one_body_nl_ratio}
  - {<<: *largest, op: spline/one_body_derivs}
  - <<: *largest
    op: spline/two_body_sum
    require: &twice {gpu: "*H100*HBM3*", time_at_most_s: 1.74e-3}
  - {<<: *largest, op: spline/two_body_grad_lapl, require: {<<: *twice, time_at_most_s: 2.7e-3}}
  - <<: *largest
    op: spline/two_body_nl_ratio
    require: {<<: *twice, time_at_most_s: 33e-3}
  - {<<: *largest, op: spline/one_body_grad_lapl, require: {<<: *twice, time_at_most_s: 254e-6}}
  - {<<: *largest, op: spline/sweep, require: {<<: *twice, time_at_most_s: 8.9e-3}}

  # Each kind of cell, and often enough to give a race its chance.
  - &thorough
    op: spline/two_body_grad_lapl
    params:
      walkers: 24
      electrons: 700
      up: 389
      cell: [general, orthorhombic, skewed, open]
      distribution: [uniform, drifted, clumped, close]
    timing: false
    repeat: 3
  - {<<: *thorough, op: spline/two_body_derivs}
  - {<<: *thorough, op: spline/sweep}
  - {<<: *thorough, op: spline/sweep, when: cuda, variants: [tuned], knobs: {bins_from: 0}}
