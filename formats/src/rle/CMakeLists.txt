skerry_sources(skerry_formats SOURCES decode.cpp encode.cpp layout.cpp rle_file.cpp run_coder.cpp
                                      stream.cpp)
target_link_libraries(skerry_formats PRIVATE skerry_rle)
