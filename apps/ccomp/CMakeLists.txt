skerry_program(
  ccomp
  SOURCES costs.cpp input.cpp labels.cpp main.cpp options.cpp outputs.cpp summary.cpp
  LINK skerry_app_common skerry_datasets skerry_formats skerry_oracles skerry_streaming)
