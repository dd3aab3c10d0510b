# shellcheck shell=bash
# What the scripts share. Source it; it leaves the working directory alone.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
cores=$(nproc)
# Lets a copy of the sources in another place share their compiled objects.
export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$root}

# There while build/release lacks the GPU back end only because tools/run had no use for it.
cuda_put_off=$root/build/release/cuda-put-off

has_gpu() { nvidia-smi --list-gpus &>/dev/null; }

note() { echo "${0##*/}: $*" >&2; }

fail() {
  note "$@"
  exit 1
}

# help_if_asked ARGS...: answers --help with the comment at the top of the script.
help_if_asked() {
  [[ ${1-} == -h || ${1-} == --help ]] || return 0
  sed -n '2,/^[^#]/s/^# \?//p' "$0" | grep -v '^shellcheck'
  exit 0
}

# configure PRESET [CMAKE_OPTION...]: makes build/PRESET ready. A new folder starts without tests
# and benchmarks, whose dependencies may be missing; an older one keeps the options it has.
configure() {
  local preset=$1
  shift
  if [[ ! -f $root/build/$preset/build.ninja ]]; then
    set -- -DSKERRY_TESTS=OFF -DSKERRY_BENCHMARKS=OFF "$@"
  fi
  if [[ $preset == release && -e $cuda_put_off ]]; then
    set -- -DSKERRY_CUDA=AUTO "$@"
    rm "$cuda_put_off"
  fi
  if (($#)); then cmake -S "$root" --preset "$preset" "$@"; fi
}

# build PRESET [TARGET...]: says nothing when there is nothing to do.
build() {
  local ninja=(ninja -C "$root/build/$1" -j "$cores" "${@:2}")
  [[ $("${ninja[@]}" -n) == *"no work to do"* ]] || "${ninja[@]}"
}

# run_tests PRESET [CTEST_OPTION...]
run_tests() {
  ctest --test-dir "$root/build/$1" --parallel "$cores" --output-on-failure --no-tests=error "${@:2}"
}

# The files that git tracks or would, and that still exist, relative to the root.
project_files() {
  local file
  git -C "$root" -c core.quotePath=false ls-files --cached --others --exclude-standard -- "$@" |
    while IFS= read -r file; do
      if [[ -f $root/$file ]]; then echo "$file"; fi
    done
}

# python_with MODULE...: prints the path of a Python that has them all, the user's or else .venv's.
python_with() {
  local python IFS=,
  for python in python3 "$root/.venv/bin/python"; do
    "$python" -c "import sys, $*; print(sys.executable)" 2>/dev/null && return
  done
  return 1
}

# python_with_peers [MODULE]: prints a Python with that, with pyarrow, and with a SciPy that reads
# Matrix Market on several threads (1.12 on).
python_with_peers() { python_with pyarrow scipy.io._fast_matrix_market "$@"; }

# Prints a Python that can build the Python package and run all its tests.
python_for_tests() { python_with_peers nanobind polars pandas duckdb pytest; }
