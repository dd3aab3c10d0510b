skerry_library(
  backend
  SOURCES cpu.cpp error.cpp timing.cpp
  GPU gpu.cpp gpu_primitives.cu gpu_probe.cu
  PUBLIC skerry_headers
  PRIVATE skerry_internals)
