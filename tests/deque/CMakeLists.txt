skerry_test(
  deque
  SOURCES interface_test.cpp random_test.cpp workload_test.cpp
  LINK skerry_deque_workload skerry_internals)

if(SKERRY_HAS_CUDA)
  # Compiled as a user's kernels would be: without the flags that relax nvcc's rules for Skerry's.
  add_library(deque_test_kernels STATIC kernels.cu)
  set_target_properties(deque_test_kernels PROPERTIES CUDA_STANDARD 20 POSITION_INDEPENDENT_CODE ON)
  target_compile_options(deque_test_kernels PRIVATE -lineinfo --Werror=all-warnings)
  target_include_directories(deque_test_kernels PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(deque_test_kernels PRIVATE skerry_headers skerry_internals)
  target_link_libraries(deque_test PRIVATE deque_test_kernels)
endif()
