set(sources
    arrays.cpp backend_costs.cpp component_tables.cpp earlier.cpp edge_store.cpp edge_tables.cpp forest_builder.cpp
    held_graph.cpp input.cpp input_files.cpp job.cpp largest.cpp links.cpp local_sink.cpp many_files.cpp outputs.cpp
    parameters.cpp probe.cpp record_links.cpp request.cpp)
list(TRANSFORM sources PREPEND src/)
skerry_layer(
  jobs src
  SOURCES ${sources}
  GPU src/device_forest.cpp src/device_sink.cpp src/device_steps.cu
  PUBLIC skerry_copy)
target_include_directories(skerry_jobs PUBLIC include)
