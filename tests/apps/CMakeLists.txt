skerry_library(
  app_testing
  SOURCES process.cpp
  PUBLIC skerry_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(skerry_app_testing PRIVATE SKERRY_APP_DIR="${PROJECT_BINARY_DIR}/bin")

skerry_test(app_common SOURCES common_test.cpp oracles_test.cpp LINK skerry_app_common skerry_oracles)

skerry_test(ccomp SOURCES ccomp_test.cpp ccomp_failure_test.cpp ccomp_sizes_test.cpp ccomp_stream_test.cpp LINK skerry_app_testing)
add_dependencies(ccomp_test ccomp)

skerry_test(
  ccomp_jobs
  SOURCES ccomp_job_rules_test.cpp ccomp_jobs_test.cpp ccomp_samples.cpp ccomp_strong_test.cpp
  LINK skerry_app_testing skerry_oracles)
add_dependencies(ccomp_jobs_test ccomp skerry-data)

skerry_test(output_rules SOURCES outputs_test.cpp LINK skerry_app_testing)
add_dependencies(output_rules_test ccomp histogram rle skerry-data spmv-chain)

skerry_test(rle_app SOURCES rle_test.cpp LINK skerry_app_testing)
add_dependencies(rle_app_test rle)

skerry_test(
  spmv_chain
  SOURCES spmv_chain_operator_test.cpp spmv_chain_plan_test.cpp spmv_chain_test.cpp
  LINK skerry_app_testing)
add_dependencies(spmv_chain_test spmv-chain)

skerry_test(
  skerry_data
  SOURCES convert_test.cpp info_test.cpp skerry_data_test.cpp
  LINK skerry_app_testing skerry_datasets)
add_dependencies(skerry_data_test ccomp skerry-data spmv-chain)

skerry_test(hardship SOURCES hardship_test.cpp LINK skerry_app_testing)
add_dependencies(hardship_test ccomp skerry-data spmv-chain)

skerry_test(device_deque SOURCES device_deque_test.cpp LINK skerry_app_testing)
add_dependencies(device_deque_test device-deque)

skerry_test(histogram_app SOURCES histogram_app_test.cpp LINK skerry_app_testing)
add_dependencies(histogram_app_test histogram)

skerry_test(
  graph_files
  SOURCES ccomp_samples.cpp graph_files_test.cpp
  LINK skerry_app_testing skerry_oracles)
add_dependencies(graph_files_test ccomp)

skerry_test(ccomp_reading SOURCES ccomp_reading_test.cpp LINK skerry_app_testing)
add_dependencies(ccomp_reading_test ccomp skerry-data)
