add_subdirectory(support)

# More would take longer to compile than it saves.
add_compile_options($<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)

# A GoogleTest program, <build>/tests/<name>_test, from the lists of skerry_program. It is one CTest
# test, because CUDA takes longer to start than most cases take to run.
function(skerry_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;GPU;LINK")
  skerry_program(
    ${name}_test
    FOLDER tests
    SOURCES ${arg_SOURCES}
    GPU ${arg_GPU}
    LINK ${arg_LINK} skerry_test_support GTest::gmock_main)
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

add_subdirectory(backend)
add_subdirectory(histogram)
add_subdirectory(rle)
add_subdirectory(matrix)
add_subdirectory(components)
add_subdirectory(chain)
add_subdirectory(deque)
add_subdirectory(apps)
add_subdirectory(formats/bytes)
add_subdirectory(formats/columns)
add_subdirectory(formats/graphs)
add_subdirectory(formats/labels)
add_subdirectory(formats/matrices)
add_subdirectory(formats/output)
add_subdirectory(formats/rle)
add_subdirectory(formats/text)
add_subdirectory(jobs)
add_subdirectory(datasets)
add_subdirectory(streaming)
add_subdirectory(docs)
add_subdirectory(fuzz)
if(SKERRY_HAS_MPI)
  add_subdirectory(distributed)
endif()

# tools/package-check builds these as projects of their own. This target shows them to the linters.
add_library(package_users OBJECT EXCLUDE_FROM_ALL)
skerry_configure(package_users)
set_target_properties(package_users PROPERTIES UNITY_BUILD OFF)
skerry_sources(package_users SOURCES package/plain/jobs.cpp GPU package/kernel/rotate.cu)
target_link_libraries(package_users PRIVATE skerry)
if(SKERRY_HAS_MPI)
  target_sources(package_users PRIVATE package/ranks/ring.cpp)
  target_link_libraries(package_users PRIVATE skerry_distributed)
endif()

if(SKERRY_PYTHON)
  add_test(
    NAME python
    COMMAND Python::Interpreter -m pytest -p no:cacheprovider -ra tests/python
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_property(
    TEST python PROPERTY ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python
                         PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin)
endif()
