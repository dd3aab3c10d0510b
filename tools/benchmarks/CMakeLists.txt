skerry_program(
  skerry-bench
  FOLDER benchmarks
  SOURCES components_cpu.cpp histogram_cpu.cpp main.cpp products_cpu.cpp rle_cpu.cpp table.cpp
  GPU components_gpu.cu deque_gpu.cpp floor.cu histogram_gpu.cu products_gpu.cpp realistic_gpu.cpp
      rle_gpu.cu
  LINK skerry skerry_datasets skerry_deque_workload skerry_internals
       skerry_oracles skerry_rle_baseline Eigen3::Eigen fmt::fmt
       $<TARGET_NAME_IF_EXISTS:skerry_histogram_baseline>
       $<TARGET_NAME_IF_EXISTS:skerry_cusparse_baseline>)

skerry_program(skerry-python-baseline FOLDER benchmarks SOURCES python_baseline.cpp LINK skerry)
# Eigen's product runs on one thread unless it is compiled with OpenMP.
find_package(OpenMP REQUIRED COMPONENTS CXX)
target_link_libraries(skerry-bench PRIVATE OpenMP::OpenMP_CXX)
