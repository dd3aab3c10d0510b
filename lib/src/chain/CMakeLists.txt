skerry_layer(
  chain .
  SOURCES chain.cpp choice.cpp algebra/algebra.cpp algebra/expression.cpp csr/balanced_cpu.cpp
  PORTABLE derived.cpp locality.cpp packed_values.cpp algebra/elementwise.cpp blocks/blocks.cpp
           offset_lists/offset_lists.cpp
           read_once/addends.cpp read_once/column_groups.cpp read_once/read_once.cpp
           row_dictionary/row_dictionary.cpp
           streams/local_columns.cpp streams/offers.cpp streams/stream_pattern.cpp
           tiles/row_groups.cpp tiles/tasks.cpp tiles/tiles.cpp
  GPU csr/balanced_gpu.cu csr/cusparse.cu csr/lanes.cu cusparse_library.cpp
  PUBLIC skerry_matrix)

# Where cuSPARSE is when the loader's path lacks it, and what brings it.
if(SKERRY_PORTABLE)
  set(folder $ORIGIN/../../nvidia/cu13/lib)
  set(package "it with: pip install 'skerry[cusparse]'")
else()
  set(folder ${CUDAToolkit_LIBRARY_DIR})
  set(package "the CUDA toolkit")
endif()
set_property(SOURCE cusparse_library.cpp PROPERTY COMPILE_DEFINITIONS SKERRY_CUSPARSE_FOLDER="${folder}"
                                                                      SKERRY_CUSPARSE_PACKAGE="${package}")
