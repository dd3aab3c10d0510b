skerry_sources(skerry_formats SOURCES output_file.cpp temporary_name.cpp text_blocks.cpp)
target_link_libraries(skerry_formats PRIVATE OpenMP::OpenMP_CXX)
