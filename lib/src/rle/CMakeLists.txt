skerry_library(
  rle
  SOURCES decode_cpu.cpp encode_cpu.cpp
  PORTABLE rle.cpp
  PUBLIC skerry_backend
  PRIVATE skerry_internals)
