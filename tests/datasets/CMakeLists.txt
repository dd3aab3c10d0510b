skerry_test(datasets SOURCES chains_test.cpp graphs_test.cpp runs_test.cpp LINK skerry_datasets)
