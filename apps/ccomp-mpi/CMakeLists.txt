skerry_program(
  ccomp-mpi
  SOURCES main.cpp
  LINK skerry_app_mpi skerry_ccomp)
