# Builds for this machine, with the libraries in ENDIAN_PACKAGES before its own.
# `mlir-endian build --with` makes that tree, and leaves the C library out of it.

include_guard(GLOBAL)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ENDIAN_PACKAGES)

list(PREPEND CMAKE_FIND_ROOT_PATH "${ENDIAN_PACKAGES}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

file(GLOB endian_triple RELATIVE "${ENDIAN_PACKAGES}/usr/lib"
  "${ENDIAN_PACKAGES}/usr/lib/${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-*")
# Unlike DT_RUNPATH, the older tag also serves the libraries of these libraries.
set(endian_flags "-Wl,--disable-new-dtags")
foreach(endian_folder usr/lib/${endian_triple} lib/${endian_triple} usr/lib)
  set(endian_folder "${ENDIAN_PACKAGES}/${endian_folder}")
  string(APPEND endian_flags
    " \"-L${endian_folder}\" -Xlinker \"-rpath=${endian_folder}\"")
endforeach()
foreach(endian_language C CXX)
  list(APPEND CMAKE_${endian_language}_STANDARD_INCLUDE_DIRECTORIES
    "${ENDIAN_PACKAGES}/usr/include/${endian_triple}" "${ENDIAN_PACKAGES}/usr/include")
  string(APPEND CMAKE_${endian_language}_STANDARD_LIBRARIES " ${endian_flags}")
endforeach()
