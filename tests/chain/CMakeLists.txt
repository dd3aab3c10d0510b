skerry_test(
  chain
  SOURCES allocation_counter.cpp chain_test.cpp
  GPU stream_test.cpp
  LINK skerry_chain skerry_datasets skerry_oracles skerry_internals)
