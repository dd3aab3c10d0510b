skerry_test(backend SOURCES array_test.cpp machine_test.cpp LINK skerry_internals)

if(SKERRY_HAS_CUDA)
  add_test(NAME old_driver COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/old_driver_test.sh ${CMAKE_COMMAND})
endif()
