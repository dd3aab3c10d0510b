skerry_layer(
  histogram .
  SOURCES counting_cpu.cpp edges.cpp slots.cpp slots_cpu.cpp
  GPU buckets.cu cache.cu classic.cu columns.cu count_gpu.cu
  PORTABLE distribution.cpp histogram.cpp
  PUBLIC skerry_backend
  PRIVATE skerry_rle)
# Edges must round as NumPy's do. Choices between floats are vectorised only if none can trap.
target_compile_options(skerry_histogram PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-trapping-math>")
