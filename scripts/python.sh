# shellcheck shell=bash
# The Python environments of the tests and the linters. Sourced after setup.sh. Each function makes
# its environment in build/ unless it is up to date, and names its interpreter in GPUHARNESS_PYTHON.

# pip_install PREFIX PACKAGES...: needs no network once they are installed.
pip_install() {
  PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1 \
    "$1/bin/python" -m pip install --quiet "${@:2}" >&2 ||
    stop "could not install ${*:2} into $1."
  export GPUHARNESS_PYTHON=$1/bin/python
}

# What the tests cannot do without. Those that need a framework are skipped.
use_test_python() {
  local prefix=${root:?}/build/test-python
  if wants_conda "$root/build"; then
    conda_environment "$prefix" python=3.12 pip
  elif [[ ! -x $prefix/bin/pip ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    python3 -m venv "$prefix" || stop "could not make the Python environment $prefix."
  fi
  pip_install "$prefix" ml_dtypes numpy pytest scipy
}

# Every framework that runs on a CPU, and the linters. PyTorch comes from conda-forge, because the
# build on PyPI brings gigabytes of CUDA libraries.
use_frameworks() {
  local prefix=$root/build/frameworks
  conda_environment "$prefix" python=3.12 pip numpy=2.5 pytorch-cpu=2.13 'libblas=*=*openblas'
  pip_install "$prefix" jax==0.12.2 mypy==2.5.0 nibabel==5.5.0 pytest==9.1.1 ruff==0.17.8 \
    scipy==1.18.1 triton==3.9.0
}
