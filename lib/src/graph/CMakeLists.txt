skerry_layer(
  graph .
  PORTABLE convert.cpp
  PUBLIC skerry_matrix)
