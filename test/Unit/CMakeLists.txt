find_package(GTest REQUIRED)

endian_add_executable(endian-unittests EXCLUDE_FROM_ALL
  Codec/ElementLayoutTest.cpp
  Codec/KernelsTest.cpp
  Codec/SwapTest.cpp
  Dialect/DenseAttrTest.cpp
  Dialect/FormatSupportTest.cpp
  Formats/PlainTextTest.cpp
  Hooks/BlobTextTest.cpp
  Hooks/InternalsTest.cpp
  Hooks/ResourcesTest.cpp
)
target_link_libraries(endian-unittests PRIVATE EndianReaders MLIREndian
  MLIRBytecodeWriter GTest::gtest_main)
add_dependencies(endian-test-depends endian-unittests)
