//===- WrappersTest.cpp - Wrappers forward every function -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// C++ cannot list a class's virtual functions, so this compares their tables,
// as the Itanium ABI lays them out.
//
//===----------------------------------------------------------------------===//

#include "Support/Wrappers.h"
#include "Carriers/Bytecode/Streams.h"

#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::endian;

/// Gives a class a table under a known name, even if the class is abstract, and
/// a function that follows all of its own.
#define DEFINE_PROBE(NUMBER, CLASS)                                            \
  template <>                                                                  \
  struct Probe<NUMBER> : CLASS {                                               \
    virtual void end();                                                        \
  };                                                                           \
  void Probe<NUMBER>::end() {}                                                 \
  extern void *const table##NUMBER[] __asm__("_ZTV5ProbeILi" #NUMBER "EE")

template <int Number>
struct Probe;

/// Two words of a table come before its functions, and two for the destructor.
constexpr size_t numHeaderSlots = 2, numDestructorSlots = 2;

/// The numbers, counted in the interface's declaration, of the virtual
/// functions that the wrapper has only inherited.
template <typename InterfaceProbe>
static std::vector<size_t> findInherited(void *const *interface,
                                         void *const *wrapper) {
  // A pointer to a virtual function starts with its offset in the table.
  auto end = &InterfaceProbe::end;
  uintptr_t offset;
  std::memcpy(&offset, &end, sizeof(offset));
  std::vector<size_t> inherited;
  for (size_t i = numDestructorSlots; i != offset / sizeof(void *); ++i)
    if (interface[numHeaderSlots + i] == wrapper[numHeaderSlots + i])
      inherited.push_back(i - numDestructorSlots);
  return inherited;
}

#define TEST_WRAPPER(NUMBER, INTERFACE, WRAPPER)                               \
  DEFINE_PROBE(NUMBER##0, INTERFACE);                                          \
  DEFINE_PROBE(NUMBER##1, WRAPPER);                                            \
  TEST(Wrappers, WRAPPER##ForwardsEveryFunction) {                             \
    EXPECT_EQ(                                                                 \
        findInherited<Probe<NUMBER##0>>(table##NUMBER##0, table##NUMBER##1),   \
        std::vector<size_t>());                                                \
  }

TEST_WRAPPER(1, OpAsmDialectInterface, AsmInterfaceWrapper)
TEST_WRAPPER(2, BytecodeDialectInterface, BytecodeInterfaceWrapper)
TEST_WRAPPER(3, AsmResourceBuilder, ResourceBuilderWrapper)
TEST_WRAPPER(4, DialectBytecodeReader, FieldReader)
TEST_WRAPPER(5, DialectBytecodeWriter, FieldWriter)

struct ThreeFunctions {
  virtual ~ThreeFunctions() = default;
  virtual int first() { return 1; }
  virtual int second() { return 2; }
  virtual int third() { return 3; }
};
struct ForgetsTwo : ThreeFunctions {
  int second() override { return 0; }
};
DEFINE_PROBE(0, ThreeFunctions);
DEFINE_PROBE(1, ForgetsTwo);

TEST(Wrappers, AForgottenFunctionIsFound) {
  EXPECT_EQ(findInherited<Probe<0>>(table0, table1),
            std::vector<size_t>({0, 2}));
}
