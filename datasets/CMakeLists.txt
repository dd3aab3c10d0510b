skerry_library(
  datasets
  SOURCES src/chains.cpp src/contacts.cpp src/graphs.cpp src/ids.cpp src/joints.cpp src/runs.cpp
          src/spec.cpp
  PUBLIC skerry_backend
  PRIVATE skerry_internals skerry_matrix)
target_include_directories(skerry_datasets PUBLIC include)
# Fused multiply-adds would make the values depend on the processor.
target_compile_options(skerry_datasets PRIVATE -ffp-contract=off)
