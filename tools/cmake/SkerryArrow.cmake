# Finds Apache Arrow C++, as the target skerry_arrow_libraries: an installed one, as conda-forge has,
# or else the one in a Python's pyarrow. Without either, Parquet, Arrow and JSON lines are refused.

set(skerry_oldest_arrow 21)
# The module's folder, beside libskerry.so.
set(skerry_module_folder skerry-${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set(skerry_module_output ${PROJECT_BINARY_DIR}/lib/${skerry_module_folder})
# What must be installed with the module.
set(skerry_arrow_files "")

if(NOT SKERRY_ARROW)
  return()
endif()

find_package(Parquet CONFIG QUIET)
if(Parquet_FOUND AND Parquet_VERSION VERSION_GREATER_EQUAL skerry_oldest_arrow)
  add_library(skerry_arrow_libraries INTERFACE)
  target_link_libraries(skerry_arrow_libraries INTERFACE Parquet::parquet_shared)
  return()
endif()

foreach(python IN ITEMS ${Python_EXECUTABLE} python3 ${PROJECT_SOURCE_DIR}/.venv/bin/python)
  execute_process(
    COMMAND ${python} -c "import importlib.util as u; print(u.find_spec('pyarrow').submodule_search_locations[0])"
    OUTPUT_VARIABLE folder
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  file(GLOB libraries ${folder}/libarrow.so.* ${folder}/libparquet.so.*)
  # The file of version 21.0 ends in .so.2100.
  if(NOT libraries MATCHES "\\.so\\.([0-9]+)[0-9][0-9]$" OR CMAKE_MATCH_1 LESS skerry_oldest_arrow)
    continue()
  endif()

  # The libraries are copied beside the module, so that it outlives that Python's next upgrade.
  file(GLOB licences ${folder}-*.dist-info/licenses/*.txt ${folder}-*.dist-info/*.txt)
  list(FILTER licences INCLUDE REGEX "(LICENSE|NOTICE).txt$")
  file(COPY ${libraries} ${licences} DESTINATION ${skerry_module_output})
  set(skerry_arrow_files ${libraries} ${licences})
  list(TRANSFORM libraries REPLACE ".*/" ${skerry_module_output}/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/include/arrow/util/config.h)

  add_library(skerry_arrow_libraries INTERFACE)
  target_include_directories(skerry_arrow_libraries SYSTEM INTERFACE ${folder}/include)
  target_link_libraries(skerry_arrow_libraries INTERFACE ${libraries})
  return()
endforeach()

if(SKERRY_ARROW STREQUAL "AUTO")
  message(STATUS "Skerry: without Apache Arrow, Parquet, Arrow and JSON lines will be refused")
else()
  message(FATAL_ERROR "Skerry needs Apache Arrow ${skerry_oldest_arrow} or later. Install it with one of\n"
                      "  python3 -m pip install pyarrow\n  conda install -c conda-forge libparquet\n")
endif()
