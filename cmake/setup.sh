# shellcheck shell=bash
# Installs what ./run and .ci/run need, from conda-forge into the checkout. Each function says what it will install,
# does nothing the second time, and returns a failure to its caller.
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
tools=$root/.tools
# Every driver from 525 on runs what this builds, where CUDA 13 needs 580.
cuda_version=12.9

say() { echo "run: $*" >&2; }

download() {
  if command -v curl >/dev/null; then curl -fLsS -o "$2" "$1"; else wget -q -O "$2" "$1"; fi
}

find_conda() {
  local candidate own=$tools/bin/micromamba
  for candidate in micromamba "${MAMBA_EXE:-}" "$own" mamba conda "${CONDA_EXE:-}"; do
    if command -v "$candidate"; then return; fi
  done
  say "downloading micromamba into $tools/bin"
  mkdir -p "$tools/bin"
  if ! download https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64 "$own.part"; then
    rm -f "$own.part"
    say "that needs curl or wget, and the network. Or put micromamba, mamba or conda on the PATH yourself."
    return 1
  fi
  chmod +x "$own.part" && mv "$own.part" "$own" && echo "$own"
}

# install_environment FOLDER (PACKAGE... | --file environment.yml)
install_environment() {
  local folder=$1 conda
  shift
  local packages=("$@")
  # conda, mamba and micromamba each read such a file with other flags, but all take a list.
  if [[ $1 == --file ]]; then mapfile -t packages < <(sed -n '/^dependencies:/,$ s/^ *- *//p' "$2"); fi
  [[ $(cat "$folder/.packages" 2>/dev/null) != "${packages[*]}" ]] || return 0
  conda=$(find_conda) || return
  say "installing from conda-forge into $folder: ${packages[*]}"
  rm -rf "$folder"
  "$conda" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${packages[@]}" >&2 || return
  echo "${packages[*]}" >"$folder/.packages"
}

# Installs the libraries and the build tools, puts the tools on the PATH, and sets cmake_options to use them. nvcc accepts
# this GCC and these C headers whatever the system's are, and the program then runs on any glibc from 2.28 on.
install_build_tools() {
  local folder=$tools/build
  install_environment "$root/.env" --file "$root/environment.yml" || return
  install_environment "$folder" gxx=12 sysroot_linux-64=2.28 cmake=4 ninja xdotool || return
  # This file only adds the folder to every program's RPATH, which has no place in an archive and splits at a space.
  rm -f "$folder"/lib/gcc/*/*/specs
  export PATH=$folder/bin:$PATH
  # A cluster's modules and an active conda environment set these for another compiler.
  unset CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH CFLAGS CXXFLAGS LDFLAGS CUDAHOSTCXX NVCC_PREPEND_FLAGS
  # shellcheck disable=SC2034  # for the caller
  cmake_options=(-G Ninja --log-level=WARNING "-DCMAKE_CXX_COMPILER=$folder/bin/x86_64-conda-linux-gnu-g++"
    "-DCMAKE_PREFIX_PATH=$root/.env" "-DCMAKE_IGNORE_PREFIX_PATH=/;/usr;/usr/local")
}

ask_driver() { nvidia-smi "--query-gpu=$1" --format=csv,noheader 2>/dev/null || true; }

# Prints the NVIDIA driver's major version, or 0 if there is none.
driver_version() {
  if [[ $(ask_driver driver_version) =~ ^([0-9]+)\. ]]; then echo "${BASH_REMATCH[1]}"; else echo 0; fi
}

# find_nvcc DRIVER prints an installed nvcc that is new enough for Rotor and not too new for that driver, or fails. With
# no driver, as on a cluster's login node, the program may well meet an old one later.
find_nvcc() {
  local candidate newest=$(($1 >= 580 ? 13 : 12))
  for candidate in "${CUDACXX:-}" nvcc "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc"; do
    if [[ $("$candidate" --version 2>/dev/null) =~ release\ ([0-9]+)\.([0-9]+) ]] &&
      ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 1209 && BASH_REMATCH[1] <= newest)); then
      command -v "$candidate"
      return
    fi
  done
  return 1
}

# Prints its path.
install_nvcc() {
  install_environment "$tools/cuda" "cuda-version=$cuda_version" cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static \
    cuda-nvrtc-dev && echo "$tools/cuda/bin/nvcc"
}

# For CUDASTF. It lies apart, so that it hides none of the toolkit's headers.
install_cccl() { install_environment "$tools/cccl" cccl=3.2.0; }

install_cublas() { install_environment "$tools/cublas" "cuda-version=$cuda_version" libcublas-dev libcusolver-dev libcusparse-dev; }
