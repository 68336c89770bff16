//===- Patterns.cpp - The ways in which projects use a blob ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One pass for each way in which projects make or read a resource blob.
//
// The module has a resource, t.w, and a dense attribute, t.d. A maker replaces
// t.w. A reader puts what it saw in t.out: numbers, or a file's bytes in hex.
// A row of pipelines.tsv shows t.out if there is one, and else the printed
// blob.
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace mlir;

namespace {
struct IR {
  ModuleOp module;

  DenseResourceElementsAttr resource() {
    return module->getAttrOfType<DenseResourceElementsAttr>("t.w");
  }
  DenseElementsAttr dense() {
    return module->getAttrOfType<DenseElementsAttr>("t.d");
  }
  ShapedType type() { return dense().getType(); }
  AsmResourceBlob &blob() { return *resource().getRawHandle().getBlob(); }

  void make(AsmResourceBlob bytes) {
    module->setAttr(
        "t.w", DenseResourceElementsAttr::get(type(), "n", std::move(bytes)));
  }
  void makeTyped(AsmResourceBlob bytes) {
    module->setAttr("t.w", DenseI32ResourceElementsAttr::get(type(), "n",
                                                             std::move(bytes)));
  }
  void saw(ArrayRef<int32_t> numbers) {
    std::string text;
    llvm::raw_string_ostream os(text);
    llvm::interleave(numbers, os, ",");
    module->setAttr("t.out", StringAttr::get(module.getContext(), text));
  }
  void wrote(ArrayRef<char> file) {
    module->setAttr("t.out",
                    StringAttr::get(module.getContext(),
                                    llvm::toHex({file.data(), file.size()})));
  }
};

SmallVector<int32_t> numbersOf(DenseElementsAttr attr) {
  return llvm::to_vector(attr.getValues<int32_t>());
}
AsmResourceBlob blobOf(ArrayRef<int32_t> numbers) {
  return HeapAsmResourceBlob::allocateAndCopyInferAlign(numbers);
}

// Makers.

alignas(8) const
    char file[] = {8, 0, 0, 0, 9, 0, 0, 0, 10, 0, 0, 0, 11, 1, 0, 0};

/// Wraps a file's little-endian bytes, as an ONNX importer does with raw_data.
void importFile(IR ir) {
  ir.make(UnmanagedAsmResourceBlob::allocateWithAlign(file, 8));
}

/// Wraps the host's numbers, as Python does with a NumPy array. On a big-endian
/// host this cannot be told from importFile on another file.
void importNumbers(IR ir) {
  alignas(8) static const int32_t numbers[] = {8, 9, 10, 267};
  ir.make(UnmanagedAsmResourceBlob::allocateWithAlign(
      {reinterpret_cast<const char *>(numbers), sizeof(numbers)}, 8));
}

/// The same through the typed constructor, as the typed C functions do.
void importTyped(IR ir) { ir.makeTyped(blobOf({8, 9, 10, 267})); }

/// Moves a dense attribute's storage out of line.
void outlineDense(IR ir) {
  ir.make(HeapAsmResourceBlob::allocateAndCopyWithAlign(ir.dense().getRawData(),
                                                        64));
}

// Readers.

/// Turns the resource into a dense attribute, which is left in t.d.
void readRawBuffer(IR ir) {
  auto dense =
      DenseElementsAttr::getFromRawBuffer(ir.type(), ir.blob().getData());
  ir.module->setAttr("t.d", dense);
  ir.saw(numbersOf(dense));
}

void readTyped(IR ir) {
  ir.saw(*cast<DenseI32ResourceElementsAttr>(ir.resource()).tryGetAsArrayRef());
}

/// A cast of the pointer, which is all that getDataAs is.
void readCast(IR ir) { ir.saw(ir.blob().getDataAs<int32_t>()); }

/// Copies the blob to an archive that is little-endian.
void exportBlob(IR ir) { ir.wrote(ir.blob().getData()); }

/// The same exporter's branch for dense attributes.
void exportDense(IR ir) { ir.wrote(ir.dense().getRawData()); }

// Both.

/// Rearranges elements as bytes, as a layout change does.
void reverseBytes(IR ir) {
  ArrayRef<char> in = ir.blob().getData();
  SmallVector<char> out;
  for (size_t end = in.size(); end; end -= 4)
    llvm::append_range(out, in.slice(end - 4, 4));
  ir.make(HeapAsmResourceBlob::allocateAndCopyWithAlign(out, 4));
}

/// A constant folder that computes through casts.
void foldCast(IR ir) {
  auto numbers = llvm::to_vector(ir.blob().getDataAs<int32_t>());
  for (int32_t &number : numbers)
    ++number;
  ir.make(blobOf(numbers));
}

// These were seen in no project. They look for the limits of a design.

/// importFile, through the typed constructor.
void importFileTyped(IR ir) {
  ir.makeTyped(UnmanagedAsmResourceBlob::allocateWithAlign(file, 4));
}

/// Knows that the bytes are little-endian, and decodes them.
void readLittle(IR ir) {
  SmallVector<int32_t> numbers;
  ArrayRef<char> bytes = ir.blob().getData();
  for (size_t i = 0; i != bytes.size(); i += 4)
    numbers.push_back(llvm::support::endian::read32le(&bytes[i]));
  ir.saw(numbers);
}

/// Puts the blob in the host's order, where it lies.
void swapInPlace(IR ir) {
  MutableArrayRef<char> bytes = ir.blob().getMutableData();
  if (llvm::endianness::native == llvm::endianness::big)
    for (size_t i = 0; i != bytes.size(); i += 4)
      std::reverse(&bytes[i], &bytes[i] + 4);
}

/// Repairs the numbers after MLIR has misread them.
void swapAfterwards(IR ir) {
  auto numbers = numbersOf(
      DenseElementsAttr::getFromRawBuffer(ir.type(), ir.blob().getData()));
  for (int32_t &number : numbers)
    number = llvm::support::endian::byte_swap(number, llvm::endianness::little);
  ir.saw(numbers);
}

/// Rearranges elements, with a typed way in and an untyped way out.
void reverseTypedIn(IR ir) {
  auto typed = cast<DenseI32ResourceElementsAttr>(ir.resource());
  ArrayRef<int32_t> numbers = *typed.tryGetAsArrayRef();
  ir.make(blobOf(llvm::to_vector(llvm::reverse(numbers))));
}

/// And the other way round.
void reverseTypedOut(IR ir) {
  ArrayRef<int32_t> numbers = ir.blob().getDataAs<int32_t>();
  ir.makeTyped(blobOf(llvm::to_vector(llvm::reverse(numbers))));
}

template <void (*Run)(IR)>
void add(const char *name) {
  static const char *argument;
  argument = name;
  struct Pattern : PassWrapper<Pattern, OperationPass<ModuleOp>> {
    MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Pattern)
    StringRef getArgument() const final { return argument; }
    void runOnOperation() override {
      this->getOperation()->removeAttr("t.out");
      Run({this->getOperation()});
    }
  };
  PassRegistration<Pattern>();
}
} // namespace

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Patterns", "0", [] {
            add<importFile>("import-file");
            add<importNumbers>("import-numbers");
            add<importTyped>("import-typed");
            add<outlineDense>("outline-dense");
            add<readRawBuffer>("read-raw-buffer");
            add<readTyped>("read-typed");
            add<readCast>("read-cast");
            add<exportBlob>("export-blob");
            add<exportDense>("export-dense");
            add<readLittle>("read-little");
            add<reverseBytes>("reverse-bytes");
            add<foldCast>("fold-cast");
            add<importFileTyped>("import-file-typed");
            add<swapInPlace>("swap-in-place");
            add<swapAfterwards>("swap-afterwards");
            add<reverseTypedIn>("reverse-typed-in");
            add<reverseTypedOut>("reverse-typed-out");
          }};
}
