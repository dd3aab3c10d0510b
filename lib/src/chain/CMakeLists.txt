skerry_library(
  chain
  SOURCES chain.cpp choice.cpp csr/balanced_cpu.cpp
  PORTABLE derived.cpp packed_values.cpp offset_lists/offset_lists.cpp power_law/power_law.cpp
           read_once/addends.cpp read_once/column_groups.cpp read_once/read_once.cpp
           tiles/row_groups.cpp tiles/tasks.cpp tiles/tiles.cpp
  GPU csr/balanced_gpu.cu csr/cusparse.cu csr/lanes.cu cusparse_library.cpp
  PUBLIC skerry_matrix
  PRIVATE skerry_internals ${CMAKE_DL_LIBS})
if(SKERRY_HAS_CUDA)
  set_source_files_properties(
    cusparse_library.cpp PROPERTIES COMPILE_DEFINITIONS
                                    SKERRY_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
endif()
