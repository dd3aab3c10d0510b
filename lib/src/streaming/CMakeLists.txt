skerry_library(
  streaming
  SOURCES edge_sink.cpp growth_gate.cpp id_labels.cpp vertex_table.cpp
  PUBLIC skerry_components
  PRIVATE skerry_internals Threads::Threads)
