benchmarks:
  # Every representation; odd extents; quaternions.
  - &representations
    op: lattice/assign_ud2u_f
    timing: false
    params:
      dims: 3x5x2x4
      colors: [2, 3, 4]
      representation: [fundamental, adjoint, symmetric, antisymmetric]
  - {<<: *representations, op: lattice/assign_u2ud_f}
  - {<<: *representations, op: lattice/add_assign_sd2s}
  - op: lattice/assign_ud2u
    timing: false
    params: {dims: 4x2x6x8, colors: 2, quaternions: [false, true], distribution: [hot, pure_gauge]}

  # Odd lengths and misaligned pointers, on special values.
  - &lengths
    op: lattice/assign_sd2s
    timing: false
    params:
      distribution: special
      reals: [0, 1, 1025, 600_001]
      offset: [0, 1, 0, 2]
      output_offset: [0, 0, 3, 2]
    zip: [offset, output_offset]
  - {<<: *lengths, op: lattice/assign_s2sd}
  - {<<: *lengths, op: lattice/add_assign_sd2s}
  - {<<: *lengths, op: lattice/add_assign_s2sd}
