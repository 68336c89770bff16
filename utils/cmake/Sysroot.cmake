# What the toolchain files share: building against the libraries in CMAKE_SYSROOT,
# which may be newer than the compiler's own.

set(CMAKE_SYSTEM_NAME Linux)

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
# Packages may lie outside the tree: your own MLIR, or an installed mlir-endian.
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE BOTH)

# protoc and flatc have to match the tree's headers, and may lie here too.
list(PREPEND CMAKE_PROGRAM_PATH ${ENDIAN_HOST_LLVM_TOOLS_DIR})

# A compiler would take its own C and C++ libraries before the sysroot's.
set(endian_libraries "${CMAKE_SYSROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
if(CMAKE_SYSROOT AND EXISTS "${endian_libraries}/libstdc++.so")
  foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "\"-B${endian_libraries}\" \
\"-L${endian_libraries}\" -Xlinker \"-rpath-link=${endian_libraries}\"")
  endforeach()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/HostTableGen.cmake")
