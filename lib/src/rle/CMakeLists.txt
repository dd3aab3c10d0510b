skerry_library(
  rle
  PORTABLE rle.cpp
  PUBLIC skerry_backend
  PRIVATE skerry_internals)
