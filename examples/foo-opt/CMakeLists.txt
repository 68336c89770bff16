# A project with tools of its own. docs/own-tools.md builds it for s390x.

cmake_minimum_required(VERSION 3.21)
project(foo LANGUAGES C CXX)

if(NOT TARGET MLIREndian::MLIREndian)
  find_package(MLIR REQUIRED CONFIG)
  find_package(MLIREndian REQUIRED CONFIG)
endif()

foreach(tool foo-opt foo-translate)
  add_executable(${tool} ${tool}.cpp)
  set_target_properties(${tool} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_compile_features(${tool} PRIVATE cxx_std_17)
  target_compile_options(${tool} PRIVATE
    $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
    $<IF:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>,-UNDEBUG,-DNDEBUG>)
  target_include_directories(${tool} SYSTEM PRIVATE
    ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
  target_link_libraries(${tool} PRIVATE MLIREndian::MLIREndian)
endforeach()
target_link_libraries(foo-opt PRIVATE MLIROptLib)
target_link_libraries(foo-translate PRIVATE MLIRTranslateLib)

mlir_endian_add_lit_suite(check-foo "${PROJECT_SOURCE_DIR}/test"
  NAME foo
  BINARY_DIR "${PROJECT_BINARY_DIR}/test"
  TOOL_DIRS "${PROJECT_BINARY_DIR}/bin"
  DEPENDS foo-opt foo-translate)
