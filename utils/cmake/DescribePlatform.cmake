# Writes share/mlir-endian/platform.ini, which tells the harness how to run the
# tools that this build belongs to. docs/reference/platforms.md describes the format.

if(CMAKE_CROSSCOMPILING AND NOT ENDIAN_LOADER)
  set(default_name "${CMAKE_SYSTEM_PROCESSOR}")
else()
  set(default_name native)
endif()
set(ENDIAN_PLATFORM_NAME "${default_name}" CACHE STRING
  "What the harness calls this build's platform")
set(ENDIAN_PLATFORM_REFERENCE native CACHE STRING
  "The platform that the harness compares this one with")

find_path(ENDIAN_LIT_DIR lit/TestRunner.py
  HINTS "${ENDIAN_HOST_LLVM_TOOLS_DIR}/../build/utils/lit"
    "${ENDIAN_HOST_LLVM_TOOLS_DIR}/../utils/lit"
    "${LLVM_BUILD_MAIN_SRC_DIR}/utils/lit" "${Python3_SITELIB}"
  DOC "Folder that holds the lit Python package"
  NO_CMAKE_FIND_ROOT_PATH)
if(ENDIAN_LIT_DIR)
  set(lit_dir "${ENDIAN_LIT_DIR}")
endif()

if(NOT ENDIAN_LOADER)
  list(TRANSFORM CMAKE_CROSSCOMPILING_EMULATOR PREPEND emulator=
    OUTPUT_VARIABLE emulator)
endif()

if(CMAKE_CXX_BYTE_ORDER STREQUAL "BIG_ENDIAN")
  set(byte_order big)
else()
  set(byte_order little)
endif()

execute_process(
  COMMAND "${Python3_EXECUTABLE}" -Bm mlir_endian.platform.description
    "${PROJECT_BINARY_DIR}/share/mlir-endian/platform.ini"
    "name=${ENDIAN_PLATFORM_NAME}"
    "triple=${LLVM_HOST_TRIPLE}"
    "byte_order=${byte_order}"
    ${emulator}
    "loader=${ENDIAN_LOADER}"
    "sysroot=${CMAKE_SYSROOT}"
    "tool_dirs=${LLVM_TOOLS_BINARY_DIR}"
    "library_dir=${LLVM_LIBRARY_DIR}"
    "endian_prefix=../.."
    "host_tool_dirs=${ENDIAN_HOST_LLVM_TOOLS_DIR}"
    "lit_dir=${lit_dir}"
    "reference=${ENDIAN_PLATFORM_REFERENCE}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/utils"
  COMMAND_ERROR_IS_FATAL ANY)

# The build tree's own command, whose `native` or `s390x` is this build.
foreach(name PROJECT_BINARY_DIR PROJECT_SOURCE_DIR Python3_EXECUTABLE)
  string(REPLACE "'" "'\\''" quoted_${name} "${${name}}")
endforeach()
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/bin/mlir-endian" @ONLY CONTENT [[
#!/bin/sh
export MLIR_ENDIAN_PREFIX='@quoted_PROJECT_BINARY_DIR@'
exec '@quoted_Python3_EXECUTABLE@' '@quoted_PROJECT_SOURCE_DIR@/utils/mlir-endian' "$@"
]])
file(CHMOD "${PROJECT_BINARY_DIR}/bin/mlir-endian" PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
  WORLD_EXECUTE)
