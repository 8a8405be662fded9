# Small awkward cases, checked and not timed. The tests run them on each backend; they are also the
# ones to run under compute-sanitizer.
include: [edges/hmc.yaml, edges/scan.yaml, edges/spline.yaml, edges/cert.yaml, edges/lattice.yaml]
