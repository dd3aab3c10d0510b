skerry_test(backend SOURCES array_test.cpp)
