skerry_test(columns SOURCES column_test.cpp LINK skerry_formats)
