# The long run: every size and type against CUB, and the huge cases. It needs a GPU with 40 GB and a
# host with 110 GB.
include: [edges.yaml, stress/hmc.yaml, stress/scan.yaml, stress/spline.yaml, stress/cert.yaml,
          stress/lattice.yaml]
