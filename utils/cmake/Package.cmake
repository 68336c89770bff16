# Lets CPack make a .tar.gz of the prefix or, with -G DEB, a Debian package.

set(CPACK_GENERATOR TGZ)
set(CPACK_SYSTEM_NAME "llvm${LLVM_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE.txt")
set(CPACK_PACKAGE_CONTACT "mlir-endian maintainers <maintainers@mlir-endian.invalid>"
  CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "make MLIR tests agree on big- and little-endian hosts")
set(CPACK_PACKAGE_DESCRIPTION
  "A plugin for mlir-opt that makes it read and write constants in the same way
on every host, a lit harness that compares a test's output on two processors,
and endian-translate, which converts TensorFlow and TFLite files.")

# For the scripts in utils/debian, which get only the variables of CPack.
set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_SOURCE_DIR}/utils/debian/Control.cmake")
set(CPACK_ENDIAN_BINARY_DIR "${PROJECT_BINARY_DIR}")
set(CPACK_ENDIAN_CROSSCOMPILING "${CMAKE_CROSSCOMPILING}")
set(CPACK_ENDIAN_DATA_DIR "${data_dir}")
set(CPACK_ENDIAN_HELPER_DIR "${helper_dir}")
set(CPACK_ENDIAN_LLVM_TOOLS_DIR "${LLVM_TOOLS_BINARY_DIR}")
set(CPACK_ENDIAN_MULTIARCH "${CMAKE_LIBRARY_ARCHITECTURE}")
set(CPACK_ENDIAN_OBJDUMP "${CMAKE_OBJDUMP}")
set(CPACK_ENDIAN_SYSROOT "${CMAKE_SYSROOT}")

set(CPACK_MONOLITHIC_INSTALL ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
