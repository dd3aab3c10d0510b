skerry_library(
  chain
  SOURCES balanced_cpu.cpp chain.cpp
  GPU balanced_gpu.cu cusparse.cu cusparse_library.cpp lanes.cu
  PUBLIC skerry_matrix
  PRIVATE skerry_internals ${CMAKE_DL_LIBS})
if(SKERRY_HAS_CUDA)
  set_source_files_properties(
    cusparse_library.cpp PROPERTIES COMPILE_DEFINITIONS
                                    SKERRY_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
endif()
