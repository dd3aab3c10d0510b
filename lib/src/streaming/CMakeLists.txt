skerry_layer(
  streaming .
  SOURCES component_builder.cpp declared_vertices.cpp growth_gate.cpp id_graph_cpu.cpp id_labels.cpp
          vertex_table.cpp
  GPU device_labels.cu device_vertex_table.cu id_graph_gpu.cpp
  PUBLIC skerry_components)
