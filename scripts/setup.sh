# shellcheck shell=bash
# Installing packages and building. The launcher and the other scripts source it, with $root set.
# Everything here speaks on standard error, and gives up with exit status 2.

stop() {
  printf 'gpuharness: %s\n' "$@" >&2
  exit 2
}

toolchain=()
# shellcheck source=scripts/packages.sh
source "${root:?}/scripts/packages.sh"

# configure PRESET [CMAKE ARGUMENTS...]
configure() {
  cmake -S "$root" --preset "$@" "${toolchain[@]}" >&2 && return 0
  if has dpkg-query || ((${#toolchain[@]} > 0)); then stop "CMake could not configure the build."; fi
  stop "CMake could not configure the build. Put micromamba or conda on the PATH, or install this" \
    "system's equivalents of: ${build_packages[*]}"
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
    provide_packages "$root/build"
    configure_if_needed
    build "$root/build" "$1"
  } 9>"$root/build/.lock"
}
