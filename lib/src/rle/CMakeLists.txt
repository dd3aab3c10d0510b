skerry_layer(
  rle .
  SOURCES decode_cpu.cpp encode_cpu.cpp
  GPU decode_gpu.cu encode_gpu.cu
  PORTABLE rle.cpp
  PUBLIC skerry_backend)
