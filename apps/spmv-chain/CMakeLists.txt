skerry_program(
  spmv-chain
  SOURCES main.cpp options.cpp problem.cpp product.cpp summary.cpp
  LINK skerry_app_common skerry_chain skerry_datasets skerry_formats skerry_matrix skerry_oracles)
