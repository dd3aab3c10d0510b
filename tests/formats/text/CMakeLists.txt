skerry_test(text SOURCES numbers_test.cpp pipeline_test.cpp LINK skerry_test_packing)
