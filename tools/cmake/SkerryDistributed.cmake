# libskerry_distributed.so, the target skerry::distributed: the layer above libskerry.so that takes a
# communicator. It alone links MPI.

add_library(skerry_distributed SHARED)
add_library(skerry::distributed ALIAS skerry_distributed)
skerry_shared_library(skerry_distributed)
set_target_properties(skerry_distributed PROPERTIES EXPORT_NAME distributed)
target_link_libraries(skerry_distributed PUBLIC skerry MPI::MPI_CXX PRIVATE skerry_internals fmt::fmt)
target_include_directories(skerry_distributed PRIVATE formats/src jobs/src)

add_subdirectory(lib/src/distributed)
add_subdirectory(formats/src/distributed)
add_subdirectory(jobs/src/distributed)
