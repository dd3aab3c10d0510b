skerry_test(
  streaming
  SOURCES builder_test.cpp id_slots_test.cpp merge_tree_test.cpp streaming_test.cpp
  LINK skerry_internals skerry_oracles)
