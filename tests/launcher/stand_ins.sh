# shellcheck shell=bash
# Sourced with the source folder as $1. Moves into a copy of the launcher whose PATH holds only basic
# commands, and scripts that stand in for the tools and note their calls in the file `calls`.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/bin"
cp -r "$1/gpuharness" "$1/scripts" "$work"
cd "$work"
for program in bash cat chmod dirname env flock grep mkdir nproc readlink rm tail touch wc; do
  ln -s "$(type -P "$program")" bin
done
export PATH=$work/bin CUDACXX=$work/bin/nvcc
unset GPUHARNESS_PACKAGES CONDA_EXE MAMBA_EXE

# tool FILE [SCRIPT]
tool() {
  printf '#!/usr/bin/env bash\necho "%s $*" >>%s/calls\n%s\n' "${1##*/}" "$work" "${2:-}" >"$1"
  chmod +x "$1"
}

# debian_without PACKAGE: all other packages are installed.
debian_without() {
  tool bin/dpkg-query "for it in \"\${@:4}\"; do [[ \$it == '$1' ]] || printf ' %s=installed ' \$it; done"
}

tool bin/ninja
tool program
tool bin/cmake 'mkdir -p build/bin; cat program >build/bin/gpuharness; chmod +x build/bin/gpuharness
                touch build/build.ninja build/CMakeCache.txt
                [[ $* != *CONDA_PREFIX* ]] || echo GPUHARNESS_CONDA_PREFIX: >build/CMakeCache.txt'

# expect_calls COUNT PATTERN
expect_calls() {
  [[ $(grep -c -- "$2" calls) == "$1" ]] && return 0
  echo "line ${BASH_LINENO[-2]}: expected $1 calls that match $2:"
  cat calls
  exit 1
}
