skerry_layer(
  matrix .
  PORTABLE checksum.cpp convert.cpp pattern.cpp
  PUBLIC skerry_backend)
