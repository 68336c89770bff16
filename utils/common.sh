# shellcheck shell=bash
# Sourced by the scripts beside it. Goes to the checkout's root, and makes sure
# of the system's Python, in which the rest of the set-up is written.

set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.."

python=/usr/bin/python3
log=build/setup.log

if ! "$python" -c 'import json, unittest' 2>/dev/null; then
  offline=${MLIR_ENDIAN_OFFLINE:-0}
  if [[ ! ${offline^^} =~ ^(0|OFF|FALSE|NO)$ ]]; then
    echo "mlir-endian: error: MLIR_ENDIAN_OFFLINE forbids installing python3" >&2
    exit 2
  fi
  sudo=()
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  echo "mlir-endian: installing${sudo[*]:+ through sudo}: python3" >&2
  mkdir -p build
  if ! {
    # If the source that failed is one that we need, the installation says so.
    "${sudo[@]}" apt-get -qq update || true
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get -qy --no-install-recommends install python3
  } >"$log" 2>&1; then
    cat "$log" >&2
    echo "mlir-endian: error: cannot install python3" >&2
    exit 2
  fi
fi

# usage: conda_forge FOLDER PACKAGE... Installs the packages there, once.
conda_forge() {
  [ ! -x "$1/bin/${2%=*}" ] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "mlir-endian: error: install micromamba, which fetches ${*:2}" >&2
    exit 2
  fi
  micromamba create -qy -p "$(realpath -m "$1")" -c conda-forge "${@:2}"
}
