skerry_sources(
  skerry_formats_layer
  SOURCES copy_job.cpp declared_copy.cpp edge_list_copy.cpp edge_list_head.cpp graph_copy.cpp
          spooled_file.cpp)
