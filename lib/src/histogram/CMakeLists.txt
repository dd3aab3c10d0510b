skerry_library(
  histogram
  SOURCES slots.cpp
  PUBLIC skerry_backend
  PRIVATE skerry_internals)
