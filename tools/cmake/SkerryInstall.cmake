# What is installed: under a prefix, the library with its headers and CMake package; in a wheel, the
# Python package with the library inside it. Either has the commands, and either can be moved.

# Has a target look for libraries in these folders, whether it is installed or not. To change them when
# it installs, CMake would pad the list with an empty entry, which stands for the working folder.
# Dependencies outside the system's folders, as in a conda environment, are found where they were.
function(skerry_search_path target)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "${ARGN}" INSTALL_RPATH_USE_LINK_PATH ON
                                             BUILD_WITH_INSTALL_RPATH ON)
endfunction()

# Installs a target that links libskerry.so, which it finds by the path from itself. Further arguments
# are those of `install`.
function(skerry_install_linked target folder)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE from)
  cmake_path(ABSOLUTE_PATH library_folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE to)
  cmake_path(RELATIVE_PATH to BASE_DIRECTORY ${from})
  # The second is its place in the build folder, from which a wheel's programs never run.
  skerry_search_path(${target} $ORIGIN/${to} $<$<NOT:$<BOOL:${SKBUILD}>>:$ORIGIN/../lib>)
  install(TARGETS ${target} ${ARGN} DESTINATION ${folder})
endfunction()

skerry_search_path(skerry)

if(SKBUILD)
  set(command_folder skerry/bin)
  set(library_folder skerry/lib)

  # A wheel holds no links, so the file itself bears the soname.
  get_target_property(soversion skerry SOVERSION)
  set_target_properties(skerry PROPERTIES VERSION ${soversion})
  install(TARGETS skerry LIBRARY DESTINATION ${library_folder} NAMELINK_SKIP)

  skerry_install_linked(skerry_python skerry)
  install(DIRECTORY apps/python/skerry DESTINATION . PATTERN __pycache__ EXCLUDE)
  install(FILES apps/python/_skerry_commands.py DESTINATION .)
else()
  include(CMakePackageConfigHelpers)
  include(GNUInstallDirs)
  set(command_folder ${CMAKE_INSTALL_BINDIR})
  set(library_folder ${CMAKE_INSTALL_LIBDIR})
  set(config_folder ${library_folder}/cmake/skerry)

  install(TARGETS skerry EXPORT skerry DESTINATION ${library_folder}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  foreach(folder IN LISTS skerry_header_folders)
    install(DIRECTORY ${folder}/skerry TYPE INCLUDE PATTERN distributed EXCLUDE)
  endforeach()

  install(EXPORT skerry NAMESPACE skerry:: FILE skerryTargets.cmake DESTINATION ${config_folder})
  install(FILES tools/cmake/skerryConfig.cmake DESTINATION ${config_folder})
  write_basic_package_version_file(skerryConfigVersion.cmake COMPATIBILITY SameMajorVersion)
  install(FILES ${PROJECT_BINARY_DIR}/skerryConfigVersion.cmake DESTINATION ${config_folder})
endif()

if(TARGET skerry_arrow)
  skerry_search_path(skerry_arrow $ORIGIN)
  install(TARGETS skerry_arrow DESTINATION ${library_folder}/${skerry_module_folder})
  install(FILES ${skerry_arrow_files} DESTINATION ${library_folder}/${skerry_module_folder})
endif()

if(SKERRY_APPS)
  foreach(command ccomp device-deque histogram rle skerry-data spmv-chain)
    skerry_install_linked(${command} ${command_folder})
  endforeach()
endif()

if(SKERRY_HAS_MPI AND NOT SKBUILD)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME distributed)
  skerry_install_linked(skerry_distributed ${library_folder} EXPORT skerry_distributed)
  install(EXPORT skerry_distributed NAMESPACE skerry:: FILE skerryDistributedTargets.cmake
          DESTINATION ${config_folder})
  install(DIRECTORY lib/include/skerry/distributed formats/include/skerry/distributed
                    jobs/include/skerry/distributed
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/skerry)
  if(SKERRY_APPS)
    skerry_install_linked(ccomp-mpi ${command_folder})
    skerry_install_linked(spmv-chain-mpi ${command_folder})
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  # The packages leave out what links MPI, as that must be built for the cluster's own.
  set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} skerry Unspecified /)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
  set(CPACK_PACKAGE_CONTACT Skerry)
  set(CPACK_PACKAGE_VENDOR Skerry)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The commands, and the C++ library with its headers and CMake package.")
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  if(SKERRY_LIBARCHIVE_ABI)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS libarchive${SKERRY_LIBARCHIVE_ABI})
  endif()
  # A source package would take in the build folders; `git archive` makes a clean one.
  set(CPACK_SOURCE_GENERATOR "")
  include(CPack)
endif()
