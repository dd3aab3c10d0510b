# Without CUDA there is only the header.
if(SKERRY_HAS_CUDA)
  skerry_library(rle_baseline GPU cub_rle.cu PUBLIC skerry_backend PRIVATE skerry_internals)
else()
  add_library(skerry_rle_baseline INTERFACE)
endif()
target_include_directories(skerry_rle_baseline INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/..)
