skerry_library(
  graph
  PORTABLE convert.cpp
  PUBLIC skerry_matrix
  PRIVATE skerry_internals)
