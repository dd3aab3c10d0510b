skerry_test(
  chain
  SOURCES algebra_test.cpp
          allocation_counter.cpp
          chain_test.cpp
          corpus_test.cpp
          dictionaries_test.cpp
          layouts_test.cpp
          locality_test.cpp
          non_finite_test.cpp
          planned.cpp
          problems.cpp
          read_once_test.cpp
          solver_test.cpp
  GPU stream_test.cpp
  LINK skerry_datasets skerry_oracles skerry_internals)
# Where g++ inlines its operator delete, it warns of a mismatch with new.
set_property(SOURCE allocation_counter.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
if(TARGET Eigen3::Eigen)
  target_sources(chain_test PRIVATE eigen_test.cpp)
  target_link_libraries(chain_test PRIVATE Eigen3::Eigen)
endif()
