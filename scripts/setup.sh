# shellcheck shell=bash
# Installing packages and building. Sourced by the launcher, scripts/test and .ci/run, with $root set.
# Everything here speaks on standard error, and gives up with exit status 2.

build_packages=(
  g++ cmake ninja-build ccache libassimp-dev libbenchmark-dev libboost-dev libboost-test-dev
  libcli11-dev libeigen3-dev libfmt-dev libkissfft-dev libmd-dev libpugixml-dev librandom123-dev
  libvalijson-dev libyaml-cpp-dev libzip-dev nlohmann-json3-dev zlib1g-dev
)

stop() {
  printf 'gpuharness: %s\n' "$@" >&2
  exit 2
}

# Without dpkg nothing is known to be missing until CMake fails: see `configure`.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local installed package missing=() as_root=()
  installed=$(dpkg-query -W -f ' ${Package}=${db:Status-Status} ' "$@" 2>/dev/null) || true
  for package in "$@"; do
    [[ $installed == *" $package=installed "* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if [[ $(id -u) != 0 ]]; then
    as_root=(sudo)
    if ! command -v sudo >/dev/null || ! { sudo -n true 2>/dev/null || sudo -v; }; then
      stop "these packages are missing, and installing them needs root or sudo:" \
        "  apt-get install ${missing[*]}"
    fi
  fi
  echo "gpuharness: installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 || echo "gpuharness: using the old package lists" >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
    stop "could not install ${missing[*]}"
}

# configure PRESET [CMAKE ARGUMENTS...]
configure() {
  cmake -S "${root:?}" --preset "$@" >&2 && return 0
  if command -v dpkg-query >/dev/null; then stop "CMake could not configure the build."; fi
  stop "CMake could not configure the build, and packages are installed only on Debian and Ubuntu." \
    "Install this system's equivalents of: ${build_packages[*]}"
}

# build FOLDER TARGET: silent when there is nothing to do.
build() {
  local line started=false
  NINJA_STATUS='[%f/%t] ' ninja -C "$1" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$2" |
    while IFS= read -r line; do
      case $line in
        "ninja: Entering directory"* | "ninja: no work to do.") continue ;;
        *"] Noting the commit" | *"] Re-checking globbed directories...") continue ;;
      esac
      $started || echo "gpuharness: building" >&2
      started=true
      printf '%s\n' "$line" >&2
    done
  ((PIPESTATUS[0] == 0)) || stop "the build failed."
}

# Configures a new build, and one without CUDA whenever another nvcc has appeared since.
configure_if_needed() {
  local nvcc noted=$root/build/.nvcc
  nvcc=$(PATH=$PATH:/usr/local/cuda/bin "${CUDACXX:-nvcc}" --version 2>/dev/null) || nvcc=
  if [[ ! -f $root/build/build.ninja ]]; then
    configure default
  elif [[ $nvcc && $nvcc != "$(cat "$noted" 2>/dev/null)" ]] &&
    ! grep -q '^CMAKE_CUDA_FLAGS:' "$root/build/CMakeCache.txt"; then
    echo "gpuharness: found a new nvcc; configuring again" >&2
    configure default -U CMAKE_CUDA_COMPILER
  fi
  printf '%s\n' "$nvcc" >"$noted"
}

# prepare TARGET: brings it up to date in build/. Runs that start together take turns.
prepare() {
  mkdir -p "$root/build" || stop "cannot create $root/build"
  {
    flock 9
    install_packages "${build_packages[@]}"
    configure_if_needed
    build "$root/build" "$1"
  } 9>"$root/build/.lock"
}
