skerry_library(
  oracles
  SOURCES boost_components.cpp chain_reference.cpp rle_reference.cpp
  PUBLIC skerry_headers
  PRIVATE Boost::headers skerry_internals)
target_include_directories(skerry_oracles PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
