skerry_test(
  jobs
  SOURCES estimate_test.cpp forest_builder_test.cpp jobs_test.cpp read_back_test.cpp same_bytes_test.cpp
  LINK skerry skerry_internals skerry_oracles skerry_test_packing)
target_include_directories(jobs_test PRIVATE ${PROJECT_SOURCE_DIR}/jobs/src)
