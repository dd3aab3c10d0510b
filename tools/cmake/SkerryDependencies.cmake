# Finds the libraries that the chosen parts need, and names all the missing ones at once.

set(missing_debian "")
set(missing_conda "")

# Takes a package's names in Debian and in conda-forge, and then the arguments of find_package.
macro(skerry_require debian conda package)
  find_package(${package} ${ARGN} QUIET)
  if(NOT ${package}_FOUND)
    string(APPEND missing_debian " ${debian}")
    string(APPEND missing_conda " ${conda}")
  endif()
endmacro()

skerry_require(libfmt-dev fmt fmt 9)
skerry_require(zlib1g-dev zlib ZLIB)
if(skerry_builds_apps)
  skerry_require(libboost-dev libboost-devel Boost 1.74 CONFIG)
  skerry_require(libcli11-dev cli11 CLI11 2.1)
  skerry_require(nlohmann-json3-dev nlohmann_json nlohmann_json 3.10)
endif()
if(SKERRY_PYTHON)
  skerry_require(python3-dev "'python>=3.11'" Python 3.11 COMPONENTS Interpreter Development.Module
                 ${SKBUILD_SABI_COMPONENT})
endif()
if(SKERRY_TESTS)
  skerry_require("libgtest-dev libgmock-dev" "gtest gmock" GTest)
  # Without it, <skerry/eigen.hpp> is not tested.
  find_package(Eigen3 QUIET NO_MODULE)
endif()
if(SKERRY_BENCHMARKS)
  skerry_require(libeigen3-dev eigen Eigen3 NO_MODULE)
endif()

# Skerry uses MPI's C interface.
set(MPI_CXX_SKIP_MPICXX ON)
if(SKERRY_MPI STREQUAL "AUTO")
  find_package(MPI QUIET COMPONENTS CXX)
elseif(SKERRY_MPI)
  skerry_require("libopenmpi-dev openmpi-bin" openmpi MPI COMPONENTS CXX)
endif()
set(SKERRY_HAS_MPI OFF)
if(SKERRY_MPI AND MPI_CXX_FOUND)
  set(SKERRY_HAS_MPI ON)
elseif(SKERRY_MPI STREQUAL "AUTO")
  message(STATUS "Skerry: without MPI, ccomp-mpi and spmv-chain-mpi are left out")
endif()

if(missing_debian)
  message(FATAL_ERROR "Packages that Skerry needs are missing or too old. Install them with one of\n"
                      "  sudo apt install${missing_debian}\n"
                      "  conda install -c conda-forge${missing_conda}\n")
endif()

find_package(LibArchive QUIET)
if(NOT LibArchive_FOUND)
  message(STATUS "Skerry: without libarchive-dev, xz, bzip2, tar and zip inputs will be refused")
elseif(NOT SKERRY_PORTABLE)
  # A shared one is loaded at first use, by the version in its name.
  file(REAL_PATH ${LibArchive_LIBRARY} libarchive_file)
  if(libarchive_file MATCHES "libarchive\\.so\\.([0-9]+)")
    set(SKERRY_LIBARCHIVE_ABI ${CMAKE_MATCH_1})
  endif()
endif()

find_path(SKERRY_ZSTD_HEADERS zstd.h)
find_library(SKERRY_ZSTD_LIBRARY zstd)
set(SKERRY_HAS_ZSTD OFF)
if(SKERRY_ZSTD_HEADERS AND SKERRY_ZSTD_LIBRARY)
  set(SKERRY_HAS_ZSTD ON)
else()
  message(STATUS "Skerry: without libzstd-dev, zstd inputs will be refused")
endif()

find_path(SKERRY_ISAL_HEADERS isa-l/igzip_lib.h)
find_library(SKERRY_ISAL_LIBRARY isal)
set(SKERRY_HAS_ISAL OFF)
if(SKERRY_ISAL_HEADERS AND SKERRY_ISAL_LIBRARY)
  set(SKERRY_HAS_ISAL ON)
else()
  message(STATUS "Skerry: without libisal-dev, gzip inputs will be unpacked at half the speed")
endif()

if(SKERRY_PYTHON)
  # The nanobind of the Python that was found, which Python_EXECUTABLE chooses.
  execute_process(
    COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    RESULT_VARIABLE no_nanobind
    OUTPUT_VARIABLE nanobind_DIR
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(no_nanobind)
    message(FATAL_ERROR "Skerry's Python package needs nanobind. Install it with\n"
                        "  ${Python_EXECUTABLE} -m pip install nanobind\n")
  endif()
  find_package(nanobind CONFIG REQUIRED)
endif()
