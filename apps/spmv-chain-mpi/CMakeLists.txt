skerry_program(
  spmv-chain-mpi
  SOURCES main.cpp share.cpp
  LINK skerry_app_mpi skerry_spmv_chain)
