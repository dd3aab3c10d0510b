skerry_test(
  components
  SOURCES bridges_test.cpp components_test.cpp race_test.cpp shapes.cpp spanning_forest_test.cpp strong_test.cpp
  GPU methods_test.cu
  LINK skerry_datasets skerry_oracles skerry_internals)
