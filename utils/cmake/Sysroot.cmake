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
  set(endian_flags "\"-B${endian_libraries}\" \"-L${endian_libraries}\" \
-Xlinker \"-rpath-link=${endian_libraries}\"")
  foreach(endian_kind EXE SHARED MODULE)
    # The user may have set either, and the first overrules the second.
    set(endian_name CMAKE_${endian_kind}_LINKER_FLAGS)
    string(FIND "$CACHE{${endian_name}}" "${endian_flags}" endian_at)
    if(DEFINED CACHE{${endian_name}} AND endian_at EQUAL -1)
      set_property(CACHE ${endian_name} PROPERTY VALUE
        "${endian_flags} $CACHE{${endian_name}}")
    endif()
    string(FIND "${${endian_name}_INIT}" "${endian_flags}" endian_at)
    if(endian_at EQUAL -1)
      string(PREPEND ${endian_name}_INIT "${endian_flags} ")
    endif()
  endforeach()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/HostTableGen.cmake")
