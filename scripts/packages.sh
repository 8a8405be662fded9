# shellcheck shell=bash
# Where the compiler and the libraries come from: the system, or a conda environment in the build
# folder. Sourced by setup.sh.

debian_packages=(
  g++ cmake ninja-build libbenchmark-dev libboost-dev libboost-test-dev libcli11-dev libfmt-dev
  libmd-dev libpugixml-dev libyaml-cpp-dev libzip-dev nlohmann-json3-dev zlib1g-dev
)
# Without one of these the build is slower, or leaves out a plugin or a test.
optional_debian_packages=(ccache libassimp-dev libeigen3-dev libgtest-dev libvalijson-dev)
build_packages=("${debian_packages[@]}" "${optional_debian_packages[@]}")

# Every supported nvcc accepts GCC 12. The sysroot is the oldest glibc on which the build runs.
conda_packages=(
  gxx=12 binutils "sysroot_linux-${HOSTTYPE#x86_}=2.28" cmake ninja assimp benchmark cli11 eigen
  'fmt<13' gtest libboost-devel libmd libzip nlohmann_json pugixml yaml-cpp zlib
)

has() { command -v "$1" >/dev/null; }

# Prints those of the Debian packages that are not installed, one to a line.
missing_packages() {
  local installed package
  installed=$(dpkg-query -W -f ' ${Package}=${db:Status-Status} ' "$@" 2>/dev/null) || true
  for package in "$@"; do
    [[ $installed == *" $package=installed "* ]] || echo "$package"
  done
}

is_root_without_password() { [[ $(id -u) == 0 ]] || sudo -n true 2>/dev/null; }

# install_packages PACKAGES...: with apt. Without dpkg nothing is known to be missing until CMake
# fails. Missing optional packages alone never stop a user who cannot install them.
install_packages() {
  has dpkg-query || return 0
  local missing package required=() as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  for package in "${missing[@]}"; do
    [[ " ${optional_debian_packages[*]} " == *" $package "* ]] || required+=("$package")
  done

  if ! is_root_without_password; then
    ((${#required[@]} > 0)) || return 0
    { has sudo && sudo -v; } ||
      stop "these packages are missing, and installing them needs root or sudo:" \
        "  apt-get install ${missing[*]}" \
        "To build without root, put micromamba or conda on the PATH."
  fi
  [[ $(id -u) == 0 ]] || as_root=(sudo)
  echo "gpuharness: installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 || echo "gpuharness: using the old package lists" >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
    stop "could not install ${missing[*]}"
}

# The variables are those that the tools' shell hooks set, since a hook puts nothing on the PATH.
conda_program() {
  local program
  for program in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
    type -P "$program" && return 0
  done
}

# wants_conda FOLDER: whether that build folder takes its packages from conda-forge. One that is
# configured keeps its source. A new one takes the system's if it can without asking for a password.
wants_conda() {
  local source=system
  [[ ${GPUHARNESS_PACKAGES:-conda} =~ ^(conda|system)$ ]] ||
    stop "GPUHARNESS_PACKAGES must be conda or system, not \"$GPUHARNESS_PACKAGES\"."
  if [[ -f $1/build.ninja ]]; then
    ! grep -q '^GPUHARNESS_CONDA_PREFIX:' "$1/CMakeCache.txt" || source=conda
    [[ ${GPUHARNESS_PACKAGES:-$source} == "$source" ]] ||
      stop "$1 was configured with $source packages. Delete it to use $GPUHARNESS_PACKAGES packages."
  elif [[ ${GPUHARNESS_PACKAGES:-} ]]; then
    source=$GPUHARNESS_PACKAGES
  elif [[ $(conda_program) ]]; then
    has dpkg-query && { [[ ! $(missing_packages "${debian_packages[@]}") ]] || is_root_without_password; } ||
      source=conda
  fi
  [[ $source == conda ]]
}

# conda_environment PREFIX PACKAGES...: makes the environment unless it is up to date.
conda_environment() {
  local program prefix=$1
  shift
  [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]] || return 0
  program=$(conda_program) || stop "found neither micromamba nor conda on the PATH."
  echo "gpuharness: installing packages from conda-forge into $prefix" >&2
  rm -rf "$prefix"
  # The download cache stays in the build folder too: `cmake --install` takes licences from it.
  CONDA_PKGS_DIRS=${prefix%/*}/conda-packages "$program" create --yes --quiet --prefix "$prefix" \
    --override-channels --channel conda-forge "$@" >&2 ||
    stop "could not make the conda environment $prefix."
  echo "$*" >"$prefix/.packages"
}

# use_conda FOLDER: makes the environment FOLDER/conda, puts its tools first on the PATH, and sets
# `toolchain` to the arguments that make CMake use it.
use_conda() {
  local prefix=$1/conda
  conda_environment "$prefix" "${conda_packages[@]}"
  # Some tests build projects of their own, which link libgpuharness.so and so need its libraries.
  export PATH=$prefix/bin:$PATH LDFLAGS=-Wl,-rpath-link,$prefix/lib
  # These would bring in the libraries of another environment that is active.
  unset CFLAGS CXXFLAGS CMAKE_PREFIX_PATH CONDA_PREFIX
  # shellcheck disable=SC2034
  toolchain=(--toolchain "${root:?}/cmake/conda.cmake" "-DGPUHARNESS_CONDA_PREFIX=$prefix")
}

# provide_packages FOLDER: installs what a build in that folder needs.
provide_packages() {
  if wants_conda "$1"; then use_conda "$1"; else install_packages "${build_packages[@]}"; fi
}
