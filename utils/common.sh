# shellcheck shell=bash
# Sourced by the scripts beside it. Goes to the checkout's root, and makes sure
# of the system's Python, in which the rest of the set-up is written.

set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.."

python=/usr/bin/python3
if ! "$python" -c 'import json, unittest' 2>/dev/null; then
  sudo=()
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  echo "mlir-endian: installing${sudo[*]:+ through sudo}: python3" >&2
  "${sudo[@]}" apt-get -qq update
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qy install python3
fi
