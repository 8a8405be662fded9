# The built-in kernels beside the same operations in JAX and PyTorch. Both must be installed in the
# Python that GPUHARNESS_PYTHON names, or else in python3.
plugins:
  - ../examples/python/variants/cert_jax.py
  - ../examples/python/variants/hmc_jax.py
  - ../examples/python/variants/scan_frameworks.py
  - ../examples/python/variants/spline_jax.py

benchmarks:
  # Small cases, for any machine. Each operation has one with a buffer of over 4,096 elements, so
  # compute-sanitizer does not need the large ones.
  - &small
    op: hmc/gradient
    variants: [tuned, host, jax]
    params: &sizes {grid: 20x24x16, studies: 45}
    timing: &few {budget_s: 0.1, min_samples: 6}
  - {<<: *small, op: hmc/trajectory, params: {<<: *sizes, steps: 10}}
  - {<<: *small, op: spline/two_body_grad_lapl, params: {walkers: 8, electrons: 192}}
  - {<<: *small, op: cert/check_cert, params: {queries: 500, workload: [arc, edge]}}
  - <<: *small
    op: scan/inclusive_sum
    variants: [tuned, host, jax, torch]
    params: {dtype: [i32, f32], n: 10_007, init: 7}

  # The sizes of the headline cases.
  - &large {op: hmc/gradient, when: cuda, variants: [tuned, jax], timing: *few}
  - {<<: *large, op: hmc/trajectory, params: {steps: 51}}
  - {<<: *large, op: spline/two_body_grad_lapl, params: {walkers: 1024, electrons: 1536}}
  - {<<: *large, op: cert/check_cert, params: {queries: 2^20, workload: step}}
  - {<<: *large, op: scan/inclusive_sum, variants: [tuned, jax, torch], params: {n: 2^28}}
