# For a pull request on a runner with a GPU. Without one it exits 3, so a broken runner is never
# green. ci-host.yaml is its twin for the host variants.
device: cuda
include: [ci/cases.yaml]
