# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Sourced by the other scripts: installs what is missing, and builds.
#
#   UNRECURSE_BUILD_DIR     where to build (default: build)
#   UNRECURSE_CMAKE_FLAGS   more flags for CMake
#   UNRECURSE_USE_CONDA=1   take LLVM and CUDA from conda-forge, whatever is installed

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${UNRECURSE_BUILD_DIR:-$root/build}")
deps=$root/.deps

debian_llvm=(clang-22 libclang-22-dev libclang-cpp22-dev llvm-22-dev llvm-22-tools
  clang-tidy-22 clang-format-22 libclang-rt-22-dev)
# COMMAND:PACKAGE
debian_tools=(cmake:cmake ninja:ninja-build python3:python3 g++:g++ patch:patch
  ccache:ccache make:make dpkg-shlibdeps:dpkg-dev file:file)
conda_llvm=(clangxx=22.1.0 clangdev=22.1.0 llvmdev=22.1.0 clang-tools=22.1.0
  compiler-rt=22.1.0 lit=22.1 cmake ninja patch)
debian_hip=(libamdhip64-dev rocm-device-libs lld-22 hipcc)
conda_sycl=(dpcpp_impl_linux-64=2025.3 intel-opencl-rt=2025.3)
conda_cuda=(cuda-version=13.0 cuda-nvcc gxx=14)

say() { echo "==> $*" >&2; }
die() { echo "error: $*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi
}

is_installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }

# Fails if there is no root, or if a package is not on offer.
apt_install() {
  as_root true 2>/dev/null || { say "No root, so no Debian packages"; return 1; }
  say "Installing with apt-get: $*"
  as_root apt-get update -qq || say "Going on with the package lists at hand"
  apt-get install --simulate "$@" >/dev/null || return 1
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" || die "apt-get failed"
}

missing_debian_packages() {
  local entry
  for entry in "${debian_llvm[@]}"; do
    is_installed "$entry" || echo "$entry"
  done
  for entry in "${debian_tools[@]}"; do
    has "${entry%:*}" || echo "${entry#*:}"
  done
}

# Fails if this is not Debian, or if what is missing cannot be installed.
use_debian_llvm() {
  has apt-get || return 1
  local missing
  mapfile -t missing < <(missing_debian_packages)
  if [ ${#missing[@]} -gt 0 ]; then
    # An earlier run has already settled on conda-forge.
    [ ! -e "$deps/llvm/.packages" ] || return 1
    apt_install "${missing[@]}" || return 1
  fi
  llvm=/usr/lib/llvm-22
  filecheck_dir=$llvm/bin
}

# usage: conda_install FOLDER PACKAGE...
conda_install() {
  local folder=$1 client
  shift
  [ "$(cat "$folder/.packages" 2>/dev/null)" != "$*" ] || return 0
  client=$(command -v micromamba mamba conda | head -n 1) || true
  [ -n "$client" ] ||
    die "these must come from conda-forge: $*. Install micromamba, then run this again."
  say "Installing from conda-forge into $folder: $*"
  rm -rf "$folder"
  "$client" create --yes --quiet --prefix "$folder" --override-channels \
    --channel conda-forge "$@" || die "$client failed"
  echo "$*" >"$folder/.packages"
}

# usage: pip_install FOLDER PACKAGE...
pip_install() {
  local folder=$1
  shift
  [ "$(cat "$folder/.packages" 2>/dev/null)" != "$*" ] || return 0
  say "Installing with pip into $folder: $*"
  python3 -m venv "$folder" || die "Python lacks venv; on Debian, install python3-venv"
  "$folder/bin/pip" install --quiet "$@" || die "pip failed"
  echo "$*" >"$folder/.packages"
}

use_conda_llvm() {
  llvm=$deps/llvm
  conda_install "$llvm" "${conda_llvm[@]}"
  filecheck_dir=$llvm/libexec/llvm
}

use_installed_cuda() {
  local nvcc
  for nvcc in "${CUDA_HOME:+$CUDA_HOME/bin/nvcc}" "${CUDA_PATH:+$CUDA_PATH/bin/nvcc}" \
    "$(command -v nvcc)" /usr/local/cuda/bin/nvcc /opt/cuda/bin/nvcc; do
    if [[ $("$nvcc" --version 2>/dev/null) =~ release\ 1[23]\. ]]; then
      [ "$nvcc" = "$(command -v nvcc)" ] || PATH=$(dirname "$nvcc"):$PATH
      return 0
    fi
  done
  return 1
}

use_conda_cuda() {
  conda_install "$deps/cuda" "${conda_cuda[@]}"
  PATH=$deps/cuda/bin:$PATH
  unset CUDA_HOME CUDA_PATH
}

# Sets $llvm and $filecheck_dir, and puts every tool on the PATH.
install_dependencies() {
  if [ "${UNRECURSE_USE_CONDA:-0}" = 1 ]; then
    use_conda_cuda
    use_conda_llvm
  else
    use_installed_cuda || use_conda_cuda
    use_debian_llvm || use_conda_llvm
  fi
  export PATH=$llvm/bin:$filecheck_dir:$PATH
}

# Only the unit tests need it. Call it after install_dependencies.
install_gtest() {
  if [ "$llvm" != "$deps/llvm" ] && { is_installed libgtest-dev || apt_install libgtest-dev; }; then
    return
  fi
  conda_install "$deps/gtest" gtest
  export GTest_ROOT=$deps/gtest
}

# usage: install_toolchain hip|sycl
install_toolchain() {
  local package missing=()
  case $1 in
  hip)
    for package in "${debian_hip[@]}"; do
      is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] || apt_install "${missing[@]}" ||
      die "the HIP tests need Debian's ${missing[*]}"
    ;;
  sycl) has icpx || conda_install "$deps/sycl" "${conda_sycl[@]}" ;;
  *) die "unknown toolchain '$1'; give hip or sycl" ;;
  esac
}

configure_project() {
  local flags
  read -ra flags <<<"${UNRECURSE_CMAKE_FLAGS:-}"
  if [ ! -e "$build/build.ninja" ]; then
    flags=(-G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$llvm"
      -DCMAKE_C_COMPILER="$llvm/bin/clang" -DCMAKE_CXX_COMPILER="$llvm/bin/clang++" "${flags[@]}")
  fi
  cmake -S "$root" -B "$build" --log-level=WARNING "${flags[@]}"
}

# usage: build_project [TARGET]...
build_project() {
  configure_project
  say "Building in $build"
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target all "$@"
}
