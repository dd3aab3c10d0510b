skerry_sources(skerry_distributed SOURCES graph_files.cpp job.cpp ordered_text.cpp)
