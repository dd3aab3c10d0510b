# The settings of tools/wheel, whose programs may need nothing of a system but what manylinux promises.

add_link_options(-static-libstdc++ LINKER:--exclude-libs,ALL LINKER:--as-needed LINKER:--gc-sections)
# A shared fmt would need the newer libstdc++ of the compiler's.
add_compile_definitions(FMT_HEADER_ONLY)
add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--compress-mode=size>)

# The static libarchive leaves out the formats that Skerry does not read, and with them libxml2.
cmake_path(REPLACE_FILENAME LibArchive_LIBRARY libarchive.a OUTPUT_VARIABLE static_libarchive)
set_target_properties(LibArchive::LibArchive PROPERTIES IMPORTED_LOCATION ${static_libarchive}
                                                        INTERFACE_LINK_LIBRARIES "bz2;crypto;lzma;z;zstd")
