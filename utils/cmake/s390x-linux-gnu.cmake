# Cross-compiles for s390x with Debian's crossbuild-essential-s390x.
# CMAKE_SYSROOT and ENDIAN_QEMU default to what `mlir-endian setup s390x` unpacks.

set(CMAKE_SYSTEM_PROCESSOR s390x)
set(endian_emulator qemu-s390x)
set(endian_trees mlir-19-s390x unstable-mlir-19-s390x trixie-mlir-19-s390x)
include("${CMAKE_CURRENT_LIST_DIR}/Cross.cmake")
