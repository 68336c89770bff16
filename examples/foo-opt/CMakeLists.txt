# A project with a dialect and tools of its own. It links the repairs, as
# docs/reference/library.md describes.

cmake_minimum_required(VERSION 3.21)
project(foo LANGUAGES C CXX)

if(NOT TARGET MLIREndian::MLIREndian)
  find_package(MLIR REQUIRED CONFIG)
  find_package(MLIREndian REQUIRED CONFIG)
endif()

list(APPEND CMAKE_MODULE_PATH "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}")
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include_directories(SYSTEM
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS} "${PROJECT_BINARY_DIR}")

set(LLVM_TARGET_DEFINITIONS Foo.td)
mlir_tablegen(FooDialect.h.inc -gen-dialect-decls)
mlir_tablegen(FooDialect.cpp.inc -gen-dialect-defs)
mlir_tablegen(FooAttrs.h.inc -gen-attrdef-decls)
mlir_tablegen(FooAttrs.cpp.inc -gen-attrdef-defs)
add_public_tablegen_target(FooIncGen)

add_library(Foo STATIC DoublePass.cpp Foo.cpp)
add_dependencies(Foo FooIncGen)
target_compile_features(Foo PUBLIC cxx_std_17)
target_compile_options(Foo PUBLIC
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  $<IF:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>,-UNDEBUG,-DNDEBUG>)
target_link_libraries(Foo PUBLIC MLIREndian::MLIREndian)

foreach(tool foo-compile foo-opt foo-translate)
  add_executable(${tool} ${tool}.cpp)
  set_target_properties(${tool} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_link_libraries(${tool} PRIVATE Foo)
endforeach()
target_link_libraries(foo-opt PRIVATE MLIROptLib)
target_link_libraries(foo-translate PRIVATE MLIRTranslateLib)

mlir_endian_add_lit_suite(check-foo "${PROJECT_SOURCE_DIR}/test"
  NAME foo
  BINARY_DIR "${PROJECT_BINARY_DIR}/test"
  TOOL_DIRS "${PROJECT_BINARY_DIR}/bin"
  DEPENDS foo-compile foo-opt foo-translate)
