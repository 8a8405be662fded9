# Every awkward case is checked, and each plugin's main kernels are timed at a size that fills a GPU
# but keeps the reference short.
include: [../edges.yaml]
benchmarks:
  - {op: hmc/gradient, when: host, params: {grid: 20x24x16, studies: 45}}
  - {op: scan/exclusive_sum, when: host, params: {dtype: [i32, f32], n: 2^20}}
  - {op: spline/two_body_grad_lapl, when: host, params: {walkers: 16, electrons: 192}}
  - {op: cert/check_cert, when: host, params: {queries: 1000, workload: arc}}
  - {op: lattice/assign_ud2u, when: host, params: {dims: 8x10x12x16}}

  - {op: hmc/gradient, when: cuda, variants: tuned}
  - &tuned {op: scan/exclusive_sum, when: cuda, variants: tuned,
            params: {dtype: [i32, f32], n: [2^16, 2^25]}}
  - {<<: *tuned, op: scan/reduce}
  - &walkers {<<: *tuned, op: spline/two_body_grad_lapl,
              params: {walkers: 256, electrons: 1536}}
  - {<<: *walkers, op: spline/two_body_sum}
  - {<<: *walkers, op: spline/one_body_grad_lapl}
  - {<<: *walkers, op: spline/sweep}
  - &motions {<<: *tuned, op: cert/check_cert, params: {queries: 2^16, workload: step}}
  - {<<: *motions, op: cert/check_cert2}
  - &field {<<: *tuned, op: lattice/assign_ud2u, params: {dims: 16x16x16x32}}
  - {<<: *field, op: lattice/add_assign_s2sd}
  - {op: timer/spin, when: cuda, params: {us: [10, 100]}}
