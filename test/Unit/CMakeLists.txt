find_package(GTest REQUIRED)

endian_add_executable(endian-unittests EXCLUDE_FROM_ALL
  Carriers/LayoutsTest.cpp
  Carriers/ResourcesTest.cpp
  Dialect/DenseAttrTest.cpp
  Dialect/FormatSupportTest.cpp
  Formats/PlainTextTest.cpp
  Host/InternalsTest.cpp
  Host/ResourceStreamTest.cpp
  Support/ElementLayoutTest.cpp
  Support/KernelsTest.cpp
  Support/SwapTest.cpp
)
target_link_libraries(endian-unittests PRIVATE EndianReaders MLIREndian
  MLIRBytecodeWriter GTest::gtest_main
  Endian::Loader Endian::Host Endian::Carriers Endian::Formats Endian::Dialect
  Endian::Support)
add_dependencies(endian-test-depends endian-unittests)
