#!/usr/bin/env bash
# Tests this machine's NVIDIA GPUs. Result files go to the folder in $1, or else to ./results.
set -uo pipefail

declare results
results=$(realpath -m "${1:-results}")
declare -r results
declare -i failures=0
mkdir -p "$results"
cd "$(dirname "$0")" || exit 2

step() {
  echo "== $1"
  "${@:2}" || { echo "== FAILED: $1"; failures+=1; }
}

suite() {
  local -r adapter=$1
  ./urcts run --strict --adapter "./libur_adapter_$adapter.so" --json "$results/$adapter.json" \
    --expect "tests/expectations/$adapter.toml" "${@:2}"
}

mkdir -p layer vendors
ln -sf ../liburcts_sim_hip.so layer/libamdhip64.so.6

nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
step "cuda" suite cuda
step "cuda, as rstest cases" ./cuda --quiet --ignored
step "cuda and hip against nvidia-smi" ./nvidia --quiet --ignored
LD_LIBRARY_PATH="$PWD/layer:${LD_LIBRARY_PATH:-}" step "hip, over its CUDA layer" suite hip
# An ICD loader takes its drivers from this folder; the preset list of files would add others.
echo libnvidia-opencl.so.1 >vendors/nvidia.icd
unset OCL_ICD_FILENAMES
OCL_ICD_VENDORS="$PWD/vendors/" \
  step "opencl" suite opencl --device NVIDIA --expect tests/expectations/opencl-numeric.toml \
  --expect tests/expectations/opencl-execution.toml \
  --expect tests/expectations/opencl-images.toml
exit $((failures > 0))
