# The twin of ci.yaml for a runner without a GPU.
device: host
include: [ci/cases.yaml]
