include(cmake/DescribePlatform.cmake)

include(cmake/MLIREndianLit.cmake)
include(cmake/MLIREndianPlugin.cmake)
set_property(GLOBAL PROPERTY MLIR_ENDIAN_PLATFORM "${PROJECT_BINARY_DIR}")
set_property(GLOBAL PROPERTY MLIR_ENDIAN_COMMAND
  "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/mlir-endian")
