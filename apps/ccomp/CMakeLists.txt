# What ccomp-mpi uses too.
skerry_library(
  ccomp
  SOURCES options.cpp summary.cpp
  PUBLIC skerry_app_common skerry_datasets skerry_oracles)

skerry_program(ccomp SOURCES main.cpp LINK skerry_ccomp)
