# What ccomp-mpi uses too.
skerry_library(
  ccomp
  SOURCES costs.cpp earlier.cpp file_job.cpp forest_builder.cpp held_edges.cpp input.cpp
          largest.cpp links.cpp options.cpp outputs.cpp summary.cpp
  PUBLIC skerry_app_common skerry_datasets skerry_oracles)

skerry_program(ccomp SOURCES main.cpp LINK skerry_ccomp)
