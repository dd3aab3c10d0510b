skerry_program(
  skerry-data
  SOURCES chain_files.cpp generate.cpp graph_files.cpp main.cpp
  LINK skerry_app_common skerry_datasets skerry_formats skerry_matrix)
