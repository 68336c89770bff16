# Cross-compiles for s390x with Debian's crossbuild-essential-s390x.
# CMAKE_SYSROOT and ENDIAN_QEMU default to what `mlir-endian setup s390x` unpacks.

set(CMAKE_SYSTEM_PROCESSOR s390x)
set(CMAKE_C_COMPILER s390x-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER s390x-linux-gnu-g++)
set(CMAKE_LIBRARY_ARCHITECTURE s390x-linux-gnu)

include("${CMAKE_CURRENT_LIST_DIR}/HostTableGen.cmake")

if(NOT "$ENV{MLIR_ENDIAN_CACHE}" STREQUAL "")
  set(ENDIAN_CACHE_DIR "$ENV{MLIR_ENDIAN_CACHE}")
elseif(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(ENDIAN_CACHE_DIR "$ENV{XDG_CACHE_HOME}/mlir-endian")
else()
  set(ENDIAN_CACHE_DIR "$ENV{HOME}/.cache/mlir-endian")
endif()
foreach(tree mlir-19-s390x unstable-mlir-19-s390x)
  if(NOT CMAKE_SYSROOT AND EXISTS "${ENDIAN_CACHE_DIR}/${tree}")
    set(CMAKE_SYSROOT "${ENDIAN_CACHE_DIR}/${tree}")
  endif()
endforeach()
include("${CMAKE_CURRENT_LIST_DIR}/Sysroot.cmake")

if(NOT ENDIAN_QEMU)
  file(GLOB ENDIAN_QEMU "${ENDIAN_CACHE_DIR}/unstable-qemu-*64/usr/bin/qemu-s390x")
  list(APPEND ENDIAN_QEMU qemu-s390x)
  list(GET ENDIAN_QEMU 0 ENDIAN_QEMU)
endif()
set(CMAKE_CROSSCOMPILING_EMULATOR "${ENDIAN_QEMU}")
if(CMAKE_SYSROOT)
  list(APPEND CMAKE_CROSSCOMPILING_EMULATOR -L "${CMAKE_SYSROOT}")
endif()
