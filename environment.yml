# Everything that builds and tests Skerry, for those without root or without the CUDA toolkit.
name: skerry
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Building.
  - cmake >=3.25
  - git
  - gxx_linux-64 =13
  - ninja
  # The GPU back end, which needs only NVIDIA's driver to run. Leave these out for the CPU alone.
  - cuda-nvcc
  - cuda-version =13.0
  - libcusparse-dev
  # The readers and the commands.
  - cli11
  - fmt
  - isa-l
  - libarchive
  - libparquet >=21
  - zstd
  - libboost-devel
  - nlohmann_json
  - zlib
  # The commands and the library for many ranks.
  - openmpi
  # The Python package.
  - nanobind
  - numpy
  - pip
  - python >=3.11
  - scipy >=1.12
  # The tests and the benchmarks.
  - python-duckdb
  - eigen
  - gmock
  - gtest
  - pandas
  - polars
  - pyarrow
  - pytest
