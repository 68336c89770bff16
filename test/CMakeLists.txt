# What the tests need beyond the product.
add_custom_target(endian-test-depends)

if(ENDIAN_ENABLE_FORMATS)
  add_subdirectory(Fuzz)
endif()
add_subdirectory(lib)
add_subdirectory(Unit)

# Read by lit.local.cfg.
file(GENERATE OUTPUT build.txt CONTENT "mlir = ${LLVM_VERSION_MAJOR}
python = ${Python3_EXECUTABLE}
formats = $<BOOL:${ENDIAN_ENABLE_FORMATS}>
")

mlir_endian_add_lit_suite(check-endian-lit "${CMAKE_CURRENT_SOURCE_DIR}"
  NAME "endian-${ENDIAN_PLATFORM_NAME}"
  TOOL_DIRS "${CMAKE_CURRENT_BINARY_DIR}/bin"
  DEPENDS endian-test-depends)

add_custom_target(check-endian-unit
  COMMAND endian-unittests --gtest_brief=1
  USES_TERMINAL VERBATIM)

# A downstream project proves the static library.
set(MLIR_TABLEGEN_EXE "${ENDIAN_HOST_LLVM_TOOLS_DIR}/mlir-tblgen")
add_subdirectory(../examples/foo-opt "${PROJECT_BINARY_DIR}/examples/foo-opt"
  EXCLUDE_FROM_ALL)
add_dependencies(endian-test-depends foo-compile foo-opt foo-translate)

add_custom_target(check-endian)
add_dependencies(check-endian check-endian-unit check-endian-lit check-foo)
