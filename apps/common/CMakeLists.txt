add_subdirectory(oracles)
