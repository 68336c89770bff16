cmake_minimum_required(VERSION 3.21)
project(mlir-endian VERSION 0.1.0 LANGUAGES C CXX)

option(ENDIAN_INCLUDE_TESTS "Build the tests and add check-endian"
  ${PROJECT_IS_TOP_LEVEL})
option(ENDIAN_ENABLE_FORMATS
  "Read TensorFlow's and TFLite's files, with protobuf and FlatBuffers" ON)
option(ENDIAN_WERROR "Treat compiler warnings as errors" OFF)
option(MLIR_ENDIAN_OFFLINE
  "By default, forbid the installed command to use apt, sudo and downloads" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(utils/cmake/UseMLIR.cmake)
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "mlir-endian needs MLIR 19 or later, but "
    "${LLVM_LIBRARY_DIR} holds ${LLVM_PACKAGE_VERSION}. Set MLIR_DIR to a newer one.")
elseif(LLVM_VERSION_MAJOR GREATER 24)
  message(WARNING "mlir-endian has been checked with MLIR up to 24, and this is "
    "${LLVM_PACKAGE_VERSION}. Each repair proves itself as a tool starts; "
    "'mlir-endian doctor TOOL' says which are active.")
  set(ENDIAN_WERROR OFF)
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

include(utils/cmake/AddEndian.cmake)

add_subdirectory(plugin)
add_subdirectory(tools)
add_subdirectory(utils)
add_subdirectory(benchmark)
if(ENDIAN_INCLUDE_TESTS)
  add_subdirectory(test)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(utils/cmake/Install.cmake)
  include(utils/cmake/Manual.cmake)
  include(utils/cmake/Package.cmake)
endif()
