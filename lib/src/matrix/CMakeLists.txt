skerry_library(
  matrix
  PORTABLE convert.cpp pattern.cpp
  PUBLIC skerry_backend
  PRIVATE skerry_internals)
