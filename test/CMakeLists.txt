# What the tests need beyond the product.
add_custom_target(endian-test-depends)

add_subdirectory(Unit)

add_custom_target(check-endian
  COMMAND endian-unittests --gtest_brief=1
  USES_TERMINAL VERBATIM)
add_dependencies(check-endian endian-test-depends)
