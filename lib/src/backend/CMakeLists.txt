skerry_layer(
  backend .
  SOURCES cpu.cpp cpu_primitives.cpp error.cpp machine_limits.cpp thread_team.cpp timing.cpp
  GPU gpu.cpp gpu_primitives.cu gpu_probe.cu
  PUBLIC skerry_headers skerry_runtime)
