add_subdirectory(common)
add_subdirectory(skerry-data)
add_subdirectory(spmv-chain)
add_subdirectory(ccomp)
