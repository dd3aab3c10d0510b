configure_file(config.hpp.in include/skerry/config.hpp)

add_library(skerry_headers INTERFACE)
target_include_directories(
  skerry_headers INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>)
target_compile_features(skerry_headers INTERFACE cxx_std_20)

# What the library's own sources, and tests of its internals, compile with.
add_library(skerry_internals INTERFACE)
target_include_directories(skerry_internals INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/src>)
target_link_libraries(skerry_internals INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
if(SKERRY_HAS_CUDA)
  target_link_libraries(skerry_internals INTERFACE CUDA::cudart_static)
endif()

add_subdirectory(src/backend)
add_subdirectory(src/rle)
add_subdirectory(src/histogram)
add_subdirectory(src/matrix)
add_subdirectory(src/graph)
add_subdirectory(src/components)
add_subdirectory(src/chain)
add_subdirectory(src/streaming)
