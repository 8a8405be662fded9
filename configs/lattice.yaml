benchmarks:
  # A small field of each kind.
  - &small {op: lattice/assign_ud2u, params: {dims: 8x10x12x16}}
  - {<<: *small, op: lattice/assign_u2ud}
  - &represented
    op: lattice/assign_ud2u_f
    params: {dims: 8x6x4x10, representation: adjoint}
  - {<<: *represented, op: lattice/assign_u2ud_f}
  - {<<: *small, op: lattice/assign_sd2s}
  - {<<: *small, op: lattice/assign_s2sd}
  - {<<: *small, op: lattice/add_assign_sd2s}
  - {<<: *small, op: lattice/add_assign_s2sd}

  # Ties, overflow, subnormals, signed zeros and NaNs, in an array of odd length.
  - &special
    op: lattice/assign_ud2u
    params: {distribution: special, reals: 100_003}
    timing: false
  - {<<: *special, op: lattice/assign_u2ud}
  - {<<: *special, op: lattice/assign_ud2u_f}
  - {<<: *special, op: lattice/assign_u2ud_f}
  - {<<: *special, op: lattice/assign_sd2s}
  - {<<: *special, op: lattice/assign_s2sd}
  - {<<: *special, op: lattice/add_assign_sd2s}
  - {<<: *special, op: lattice/add_assign_s2sd}

  # The headline cases.
  - &headline
    op: lattice/assign_ud2u
    when: cuda
    params: {dims: 32x32x32x64}
    require: {variant: tuned, gpu: "*H100*HBM3*", fraction_at_least: 0.97}
  - {<<: *headline, op: lattice/assign_u2ud}
  - {<<: *headline, op: lattice/assign_ud2u_f}
  - {<<: *headline, op: lattice/assign_u2ud_f}
  - {<<: *headline, op: lattice/assign_sd2s}
  - {<<: *headline, op: lattice/assign_s2sd}
  - {<<: *headline, op: lattice/add_assign_sd2s}
  - {<<: *headline, op: lattice/add_assign_s2sd}
