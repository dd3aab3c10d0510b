skerry_sources(skerry_formats_layer SOURCES output_file.cpp output_rules.cpp replacement.cpp scratch_file.cpp table_writer.cpp
               temporary_name.cpp text_blocks.cpp update_lock.cpp)
