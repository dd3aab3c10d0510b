skerry_sources(skerry_distributed SOURCES graph_files.cpp job.cpp label_tables.cpp ordered_text.cpp)
