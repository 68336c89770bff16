# Builds for this machine's processor against CMAKE_SYSROOT, a tree that
# `mlir-endian setup native-N` unpacked. Its C library is newer than this
# machine's, so what is built starts only through the tree's loader.

set(CMAKE_SYSTEM_PROCESSOR "${CMAKE_HOST_SYSTEM_PROCESSOR}")
file(GLOB CMAKE_LIBRARY_ARCHITECTURE RELATIVE "${CMAKE_SYSROOT}/usr/lib"
  "${CMAKE_SYSROOT}/usr/lib/${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-*")
include("${CMAKE_CURRENT_LIST_DIR}/Sysroot.cmake")

set(ENDIAN_LOADER "${CMAKE_SYSROOT}/usr/libexec/run-in-tree")
set(CMAKE_CROSSCOMPILING_EMULATOR "${ENDIAN_LOADER}")
