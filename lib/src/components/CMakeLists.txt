skerry_layer(
  components .
  SOURCES forest_path.cpp strong/blocks_cpu.cpp strong/condensed.cpp unite_cpu.cpp
  GPU unite_gpu.cu unite_around_giant.cu unite_by_larger_end.cu unite_windows.cu
  PORTABLE bridges.cpp components.cpp euler_tour.cpp hook_jump.cpp sizes.cpp spanning_forest.cpp
           symmetric.cpp strong/bypass.cpp strong/search.cpp strong/strong.cpp strong/sweeps.cpp
  PUBLIC skerry_graph
  PRIVATE skerry_histogram)
