skerry_sources(skerry_formats_layer SOURCES output_file.cpp temporary_name.cpp text_blocks.cpp)
