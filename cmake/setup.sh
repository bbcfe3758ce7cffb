# shellcheck shell=bash
# Installs what ./run and .ci/run need. Each function says what it will install, and does nothing the second time.
tools=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")/.tools

say() { echo "run: $*" >&2; }

install_system_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this script needs Debian or Ubuntu; docs/building.md tells how to build elsewhere"
    exit 1
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing system packages: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}" >&2
}

find_conda() {
  local candidate
  for candidate in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" "$tools/bin/micromamba"; do
    if command -v "$candidate"; then return; fi
  done
  install_system_packages curl ca-certificates bzip2
  say "downloading micromamba into $tools"
  mkdir -p "$tools"
  curl -fLsS https://micro.mamba.pm/api/micromamba/linux-64/latest | tar -xj -C "$tools" bin/micromamba || return
  echo "$tools/bin/micromamba"
}

# install_environment FOLDER (PACKAGE... | --file environment.yml)
install_environment() {
  local folder=$1 conda
  shift
  local packages=("$@")
  # conda, mamba and micromamba each read such a file with other flags, but all take a list.
  if [[ $1 == --file ]]; then mapfile -t packages < <(sed -n '/^dependencies:/,$ s/^ *- *//p' "$2"); fi
  [[ $(cat "$folder/.packages" 2>/dev/null) != "${packages[*]}" ]] || return 0
  conda=$(find_conda) || exit
  say "installing from conda-forge into $folder: ${packages[*]}"
  rm -rf "$folder"
  "$conda" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${packages[@]}" >&2 || exit
  echo "${packages[*]}" >"$folder/.packages"
}

has_nvidia_driver() { nvidia-smi -L >/dev/null 2>&1; }

# Prints the path of an nvcc that is new enough, or nothing.
find_nvcc() {
  local candidate
  for candidate in "${CUDACXX:-}" nvcc /usr/local/cuda/bin/nvcc "$tools/cuda/bin/nvcc"; do
    if [[ $("$candidate" --version 2>/dev/null) =~ release\ ([0-9]+)\.([0-9]+) ]] &&
      ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 1209)); then
      command -v "$candidate"
      return
    fi
  done
}

install_nvcc() {
  local driver version=13.0
  driver=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null) || true
  if [[ $driver =~ ^[0-9]+ ]] && ((BASH_REMATCH[0] < 580)); then version=12.9; fi
  install_environment "$tools/cuda" "cuda-version=$version" cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static \
    cuda-nvrtc-dev
  echo "$tools/cuda/bin/nvcc"
}
