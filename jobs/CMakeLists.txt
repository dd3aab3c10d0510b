skerry_library(
  jobs
  SOURCES src/arrays.cpp src/backend_costs.cpp src/earlier.cpp src/forest_builder.cpp src/held_edges.cpp src/input.cpp src/job.cpp
          src/largest.cpp src/links.cpp src/local_sink.cpp src/outputs.cpp src/parameters.cpp src/probe.cpp src/request.cpp
  PUBLIC skerry_copy skerry_labels skerry_components skerry_graph
  PRIVATE skerry_internals)
target_include_directories(skerry_jobs PUBLIC include)
