configure_file(config.hpp.in include/skerry/config.hpp)

add_library(skerry_headers INTERFACE)
target_include_directories(
  skerry_headers INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>)
target_compile_features(skerry_headers INTERFACE cxx_std_20)

add_library(skerry_runtime INTERFACE)
target_link_libraries(skerry_runtime INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
if(SKERRY_HAS_CUDA)
  target_link_libraries(skerry_runtime INTERFACE CUDA::cudart_static)
endif()

# What code above libskerry compiles with, if it uses the headers of these layers.
add_library(skerry_internals INTERFACE)
target_include_directories(skerry_internals INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/src>)
target_link_libraries(skerry_internals INTERFACE skerry_runtime)

add_subdirectory(src/backend)
add_subdirectory(src/rle)
add_subdirectory(src/histogram)
add_subdirectory(src/matrix)
add_subdirectory(src/graph)
add_subdirectory(src/components)
add_subdirectory(src/chain)
add_subdirectory(src/streaming)
