skerry_test(
  jobs
  SOURCES forest_builder_test.cpp jobs_test.cpp read_back_test.cpp
  LINK skerry skerry_oracles)
target_include_directories(jobs_test PRIVATE ${PROJECT_SOURCE_DIR}/jobs/src)
