skerry_library(
  matrix
  PORTABLE checksum.cpp convert.cpp pattern.cpp
  PUBLIC skerry_backend
  PRIVATE skerry_internals)
