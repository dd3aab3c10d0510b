# The few kinds of target that Skerry is made of.

# The language level, warnings and sanitizers of everything that Skerry compiles.
function(skerry_configure target)
  set_target_properties(
    ${target}
    PROPERTIES CXX_STANDARD 20
               CXX_STANDARD_REQUIRED ON
               CXX_EXTENSIONS OFF
               CUDA_STANDARD 20
               CUDA_RUNTIME_LIBRARY Static
               POSITION_INDEPENDENT_CODE ON
               COMPILE_WARNING_AS_ERROR ${SKERRY_WERROR})
  target_compile_options(
    ${target}
    PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wno-sign-conversion>"
            "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--expt-relaxed-constexpr>"
            "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<NOT:$<BOOL:${SKERRY_PORTABLE}>>>:-lineinfo>"
            "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # g++ 12 sees an overlap, wrongly, in any "text" + std::string.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>-Wno-restrict)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
    # g++ takes a joined source for a header.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
  endif()
  if(fmt_VERSION VERSION_GREATER_EQUAL 11)
    # Newer releases declare fmt::format in the quicker <fmt/core.h> only on request.
    target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  endif()
  if(SKERRY_SANITIZE)
    target_compile_options(
      ${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${SKERRY_SANITIZE};-fno-sanitize-recover=all;-D_GLIBCXX_ASSERTIONS>")
    target_link_options(${target} PRIVATE -fsanitize=${SKERRY_SANITIZE})
  endif()
endfunction()

# Adds a folder in which each target's sources are compiled as one. So two of them may not define
# the same name, even in an unnamed namespace.
function(skerry_add_joined)
  set(CMAKE_UNITY_BUILD ${SKERRY_UNITY})
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
  add_subdirectory(${ARGV})
endfunction()

# Adds sources to a target.
#   SOURCES   are always compiled.
#   GPU       are compiled when there is a GPU back end.
#   PORTABLE  are compiled once for each back end: see lib/src/backend/portable.hpp.
function(skerry_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;GPU;PORTABLE")
  target_sources(${target} PRIVATE ${arg_SOURCES} ${arg_PORTABLE})
  if(SKERRY_HAS_CUDA)
    target_sources(${target} PRIVATE ${arg_GPU})
    set_property(SOURCE ${arg_GPU} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
    foreach(source IN LISTS arg_PORTABLE)
      set(for_gpu ${CMAKE_CURRENT_BINARY_DIR}/${source}.cu)
      file(CONFIGURE OUTPUT ${for_gpu} CONTENT
           "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"  // NOLINT(bugprone-suspicious-include)\n")
      target_sources(${target} PRIVATE ${for_gpu})
    endforeach()
  endif()
endfunction()

# A static library, skerry_<name>. It takes the source lists of skerry_sources, and PUBLIC and
# PRIVATE lists of what it links.
function(skerry_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;GPU;PORTABLE;PUBLIC;PRIVATE")
  add_library(skerry_${name} STATIC)
  skerry_configure(skerry_${name})
  skerry_sources(skerry_${name} SOURCES ${arg_SOURCES} GPU ${arg_GPU} PORTABLE ${arg_PORTABLE})
  target_link_libraries(skerry_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# A layer of libskerry, which is in `folder`. It takes the lists of skerry_library. Only the layers that
# link it find the headers in its folder, so a lower layer that includes one fails to build.
function(skerry_layer name folder)
  skerry_library(${name} ${ARGN})
  set(own_view ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${own_view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${own_view}/${name} SYMBOLIC)
  target_include_directories(skerry_${name} PUBLIC ${own_view})
  set_property(GLOBAL APPEND PROPERTY skerry_layers skerry_${name})
endfunction()

# The settings of a shared library that is installed.
function(skerry_shared_library target)
  skerry_configure(${target})
  # Calls inside the library are direct. That also keeps a launch from finding a program's own
  # instance of the same kernel, which only the program's runtime knows.
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions LINKER:--version-script=${exports})

  # Releases keep the interface, but not the layout of its types, so each has its own soname.
  set_target_properties(
    ${target}
    PROPERTIES VERSION ${PROJECT_VERSION}
               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
               LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
               LINKER_LANGUAGE CXX
               LINK_DEPENDS ${exports})
endfunction()

# A program in <build>/<FOLDER>, by default <build>/bin, from the source lists of skerry_sources
# and a LINK list.
function(skerry_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER" "SOURCES;GPU;LINK")
  if(NOT arg_FOLDER)
    set(arg_FOLDER bin)
  endif()
  add_executable(${name})
  skerry_configure(${name})
  skerry_sources(${name} SOURCES ${arg_SOURCES} GPU ${arg_GPU})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${arg_FOLDER})
endfunction()
