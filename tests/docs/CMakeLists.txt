# The C++ blocks of docs/library.md become example_0.inc, example_1.inc and so on.
set(page ${PROJECT_SOURCE_DIR}/docs/library.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
set(number 0)
while(text MATCHES "```cpp\n([^`]*(`[^`]+)*)```(.*)")
  set(block "${CMAKE_MATCH_1}")
  set(text "${CMAKE_MATCH_3}")
  file(CONFIGURE OUTPUT example_${number}.inc CONTENT "@block@" @ONLY)
  math(EXPR number "${number} + 1")
endwhile()

skerry_test(docs SOURCES library_test.cpp LINK skerry)
target_include_directories(docs_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
