find_package(GTest REQUIRED)

endian_add_executable(endian-unittests EXCLUDE_FROM_ALL
  Carriers/BlobOrderTest.cpp
  Carriers/LayoutsTest.cpp
  Carriers/ResourcesTest.cpp
  Dialect/DenseAttrTest.cpp
  Dialect/FormatSupportTest.cpp
  Host/InternalsTest.cpp
  Support/ElementLayoutTest.cpp
  Support/KernelsTest.cpp
  Support/SwapTest.cpp
  Support/WrappersTest.cpp
  Transforms/BeforeExportTest.cpp
)
target_link_libraries(endian-unittests PRIVATE MLIREndian
  MLIRBytecodeWriter GTest::gtest_main
  Endian::Loader Endian::Host Endian::Carriers Endian::Transforms
  Endian::Formats Endian::Dialect Endian::Support)
if(ENDIAN_ENABLE_FORMATS)
  target_sources(endian-unittests PRIVATE Formats/PlainTextTest.cpp)
  target_link_libraries(endian-unittests PRIVATE EndianReaders)
endif()
add_dependencies(endian-test-depends endian-unittests)
# In a unity build, GCC takes each file for a header.
target_compile_options(endian-unittests PRIVATE
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
