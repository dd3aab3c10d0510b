skerry_test(matrix SOURCES checksum_test.cpp graph_test.cpp matrix_test.cpp)
