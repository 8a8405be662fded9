benchmarks:
  # Every operation at the size of NiO S4, whose cutoffs reach the Wigner-Seitz radius.
  - &small
    op: spline/two_body_sum
    params: {walkers: 16, electrons: 192}
    timing: {budget_s: 0.1, min_samples: 6}
    require: &no_slower {variant: tuned, gpu: "*H100*HBM3*", speedup_over: original, at_least: 1}
  - {<<: *small, op: spline/two_body_ratio}
  - {<<: *small, op: spline/two_body_ratio_grad}
  - {<<: *small, op: spline/two_body_grad}
  - {<<: *small, op: spline/two_body_grad_lapl}
  - {<<: *small, op: spline/two_body_nl_ratio, when: cuda}
  - {op: spline/two_body_nl_ratio, when: host, params: {jobs: 100}, timing: {budget_s: 0.1}}
  - {<<: *small, op: spline/two_body_derivs}
  - {<<: *small, op: spline/one_body_sum}
  - {<<: *small, op: spline/one_body_ratio}
  - {<<: *small, op: spline/one_body_ratio_grad}
  - {<<: *small, op: spline/one_body_grad}
  - {<<: *small, op: spline/one_body_grad_lapl}
  - {<<: *small, op: spline/one_body_nl_ratio}
  - {<<: *small, op: spline/one_body_derivs}
  - {<<: *small, op: spline/update}
  - {<<: *small, op: spline/sweep}
  - {<<: *small, op: spline/eval_vgl, params: {radii: 2^20}}

  # compute-sanitizer takes the smallest cases, and is slow on these two with 192 electrons.
  - &few {op: spline/two_body_derivs, params: {walkers: 29, electrons: 48}, timing: false}
  - {<<: *few, op: spline/sweep}

  # The headline cases, at the size of NiO S32. stress/spline.yaml has the other operations.
  - &large
    op: spline/two_body_ratio_grad
    when: cuda
    params: {walkers: 1024, electrons: 1536}
    timing: {budget_s: 0.1, min_samples: 6}
    require: *no_slower
  - {<<: *large, op: spline/one_body_grad_lapl, require: {<<: *no_slower, at_least: 25}}
  - <<: *large
    op: spline/two_body_grad_lapl
    require: {<<: *no_slower, at_least: 50, time_at_most_s: 0.95e-3}
  - {<<: *large, op: spline/two_body_sum, require: {<<: *no_slower, at_least: 24}}
  - {<<: *large, op: spline/two_body_nl_ratio, require: {<<: *no_slower, at_least: 6}}
  - {<<: *large, op: spline/sweep, require: {<<: *no_slower, at_least: 15}}

  # As many electrons in all, in cells of the size of NiO S256, may take twice as long.
  - op: spline/two_body_grad_lapl
    when: cuda
    variants: [tuned]
    params: {walkers: 128, electrons: 12288}
    require: {gpu: "*H100*HBM3*", time_at_most_s: 3e-3}
