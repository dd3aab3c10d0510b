# libskerry.so, the target skerry::skerry: the objects of every layer of lib/, formats/ and jobs/.
#
# The layers link one another, and nothing else links them, so a process holds one copy of each.
# The CUDA runtime inside is hidden. A program with kernels of its own brings another, and the two
# meet only in the driver, whose contexts, streams and memory they share.

get_property(layers GLOBAL PROPERTY skerry_layers)

add_library(skerry SHARED)
add_library(skerry::skerry ALIAS skerry)
# The name by which programs ask for the readers and writers.
add_library(skerry_formats ALIAS skerry)

skerry_shared_library(skerry)
foreach(layer IN LISTS layers)
  target_sources(skerry PRIVATE $<TARGET_OBJECTS:${layer}>)
endforeach()
if(TARGET skerry_arrow)
  add_dependencies(skerry skerry_arrow)
endif()
# For the libraries that they need.
target_link_libraries(skerry PRIVATE ${layers})
# This drops a shared libarchive, and leaves its folder in the search path. A sanitizer's dlopen
# ignores that path.
if(NOT SKERRY_SANITIZE)
  target_link_options(skerry PRIVATE LINKER:--as-needed)
endif()

set(skerry_header_folders ${PROJECT_SOURCE_DIR}/lib/include ${PROJECT_BINARY_DIR}/lib/include
                          ${PROJECT_SOURCE_DIR}/formats/include ${PROJECT_SOURCE_DIR}/jobs/include)
target_include_directories(skerry INTERFACE "$<BUILD_INTERFACE:${skerry_header_folders}>")
target_compile_features(skerry INTERFACE cxx_std_20)
# A caller's kernels get C++20 too, unless it chose a level. CMake knows cuda_std_20 only from 3.25.2.
target_compile_options(
  skerry INTERFACE $<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<NOT:$<BOOL:$<TARGET_PROPERTY:CUDA_STANDARD>>>>:-std=c++20>)
