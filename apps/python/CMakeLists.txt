# The Python package. A build leaves it, ready to import, in <build>/python.

set(module_sources
    src/chain.cpp src/components.cpp src/files.cpp src/jobs.cpp src/module.cpp src/utilities.cpp)
set(package_files
    __init__.py
    _arrays.py
    _backends.py
    _chain.py
    _components.py
    _core.pyi
    _derived.py
    _errors.py
    _files.py
    _ids.py
    _jobs.py
    _matrices.py
    _mirrors.py
    _plan.py
    _results.py
    _tables.py
    _utilities.py
    csgraph.py
    py.typed)

set(package ${PROJECT_BINARY_DIR}/python/skerry)

nanobind_add_module(skerry_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN skerry ${module_sources})
skerry_configure(skerry_python)
target_link_libraries(skerry_python PRIVATE skerry)
set_target_properties(skerry_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS package_files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/skerry/${file} ${package}/${file} SYMBOLIC)
endforeach()
