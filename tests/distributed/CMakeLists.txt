# The library's tests are one program, which every rank runs.
skerry_program(
  distributed_test
  FOLDER tests
  SOURCES builder_test.cpp chain_test.cpp docs_test.cpp graph_test.cpp loose_edges_test.cpp main.cpp
          messages_test.cpp
  LINK skerry_distributed skerry_datasets skerry_internals skerry_oracles skerry_test_support)
target_include_directories(distributed_test PRIVATE ${PROJECT_BINARY_DIR}/tests/docs)
foreach(ranks 1 2 3 4)
  add_test(NAME distributed_${ranks} COMMAND ${PROJECT_SOURCE_DIR}/tools/mpirun ${ranks}
                                             $<TARGET_FILE:distributed_test>)
endforeach()

skerry_test(ccomp_mpi SOURCES ccomp_mpi_test.cpp ../apps/ccomp_samples.cpp LINK skerry_app_testing skerry_oracles)
add_dependencies(ccomp_mpi_test ccomp ccomp-mpi skerry-data)

skerry_test(spmv_chain_mpi SOURCES spmv_chain_mpi_test.cpp LINK skerry_app_testing)
add_dependencies(spmv_chain_mpi_test skerry-data spmv-chain spmv-chain-mpi)

# Ranks that wait for each other in vain would otherwise never end.
set_tests_properties(distributed_1 distributed_2 distributed_3 distributed_4 ccomp_mpi spmv_chain_mpi
                     PROPERTIES TIMEOUT 900)
