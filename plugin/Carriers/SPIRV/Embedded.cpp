//===- Embedded.cpp - SPIR-V binaries inside IR ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/SPIRV/Embedded.h"

#include "Carriers/SPIRV/Bytes.h"
#include "Support/Message.h"

#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace mlir::endian;

/// Whether a pass of `context` could make a big-endian binary.
static bool canSerialize(MLIRContext *context) {
  return llvm::endianness::native == llvm::endianness::big &&
         context->getLoadedDialect("spirv");
}

/// Replaces each big-endian binary in the places where MLIR's passes put them.
static void replaceBinaries(Operation *root,
                            function_ref<StringAttr(StringAttr)> replace) {
  if (!canSerialize(root->getContext()))
    return;
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](StringAttr text) -> Attribute {
    return text.getValue().starts_with("\x07\x23\x02\x03") ? replace(text)
                                                           : text;
  });
  root->walk([&](Operation *op) {
    StringRef name = op->getName().getStringRef();
    if (name != "gpu.binary" && name != "func.call")
      return;
    StringRef place = name == "gpu.binary" ? "objects" : "spirv_blob";
    if (Attribute attr = op->getAttr(place))
      if (Attribute replaced = replacer.replace(attr); replaced != attr)
        op->setAttr(place, replaced);
  });
}

void EmbeddedSPIRV::noteInput(Operation *root) {
  replaceBinaries(root, [&](StringAttr binary) {
    std::lock_guard<std::mutex> lock(mutex);
    inputs.insert(binary.getValue());
    return binary;
  });
}

void EmbeddedSPIRV::beforePass(Operation *op) {
  if (!op->getParentOp())
    noteInput(op);
}

void EmbeddedSPIRV::updateUnwatched(Operation *root) {
  if (hasSeenInput.exchange(true))
    return convertCreated(root);
  noteInput(root);
}

void EmbeddedSPIRV::requireConverted(Operation *root) {
  replaceBinaries(root, [&](StringAttr binary) {
    std::lock_guard<std::mutex> lock(mutex);
    if (!inputs.contains(binary.getValue()))
      stop(root->getLoc(),
           "a SPIR-V binary is in this host's byte order, since an action "
           "handler hid the pass that made it; turn verification back on");
    return binary;
  });
}

void EmbeddedSPIRV::convertCreated(Operation *root) {
  replaceBinaries(root, [&](StringAttr binary) {
    std::lock_guard<std::mutex> lock(mutex);
    if (inputs.contains(binary.getValue()))
      return binary;
    return StringAttr::get(binary.getContext(),
                           convertSPIRVBytes(binary, convertSPIRVToFile));
  });
}
