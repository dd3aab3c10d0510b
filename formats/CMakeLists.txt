# What the sources under src/ and their tests compile with.
add_library(skerry_formats_internals INTERFACE)
target_include_directories(skerry_formats_internals INTERFACE src)
target_compile_definitions(skerry_formats_internals
                           INTERFACE SKERRY_HAS_LIBARCHIVE=$<BOOL:${LibArchive_FOUND}> SKERRY_HAS_ZSTD=$<BOOL:${SKERRY_HAS_ZSTD}>)
target_link_libraries(skerry_formats_internals INTERFACE fmt::fmt Threads::Threads ZLIB::ZLIB)

# Each folder adds its sources with skerry_sources.
skerry_library(formats_layer PUBLIC skerry_backend PRIVATE skerry_formats_internals)
target_include_directories(skerry_formats_layer PUBLIC include)

add_subdirectory(src/bytes)
add_subdirectory(src/text)
add_subdirectory(src/graphs)
add_subdirectory(src/output)
add_subdirectory(src/labels)
add_subdirectory(src/matrices)
add_subdirectory(src/copy)
add_subdirectory(src/columns)
add_subdirectory(src/rle)
add_subdirectory(src/offload)
add_subdirectory(src/graph_files)
