# Cross-compiles for s390x with Debian's crossbuild-essential-s390x.
# CMAKE_SYSROOT defaults to the tree that `mlir-endian setup s390x` unpacks.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR s390x)
set(CMAKE_C_COMPILER s390x-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER s390x-linux-gnu-g++)
set(CMAKE_LIBRARY_ARCHITECTURE s390x-linux-gnu)

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
# Packages may lie outside the tree: your own MLIR, or an installed mlir-endian.
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE BOTH)

include("${CMAKE_CURRENT_LIST_DIR}/HostTableGen.cmake")

if(NOT "$ENV{MLIR_ENDIAN_CACHE}" STREQUAL "")
  set(ENDIAN_CACHE_DIR "$ENV{MLIR_ENDIAN_CACHE}")
elseif(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(ENDIAN_CACHE_DIR "$ENV{XDG_CACHE_HOME}/mlir-endian")
else()
  set(ENDIAN_CACHE_DIR "$ENV{HOME}/.cache/mlir-endian")
endif()
if(NOT CMAKE_SYSROOT AND EXISTS "${ENDIAN_CACHE_DIR}/mlir-19-s390x")
  set(CMAKE_SYSROOT "${ENDIAN_CACHE_DIR}/mlir-19-s390x")
endif()

if(CMAKE_SYSROOT)
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-s390x -L "${CMAKE_SYSROOT}")
else()
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-s390x)
endif()
