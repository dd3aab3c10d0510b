#!/usr/bin/env bash
# Configures Skerry beside an nvidia-smi whose driver is older than CUDA 13 needs.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
printf '#!/bin/sh\necho 535.104.05, 8.0\n' >"$folder/nvidia-smi"
chmod +x "$folder/nvidia-smi"
said=$(PATH=$folder:$PATH env -u CUDAARCHS "$1" -S "$(dirname "$0")/../.." -B "$folder/build" \
  -DSKERRY_APPS=OFF -DSKERRY_TESTS=OFF -DSKERRY_BENCHMARKS=OFF -DSKERRY_MPI=OFF 2>&1)
echo "$said"
[[ $said == *"driver 580"*"CPU back end only"* ]]
