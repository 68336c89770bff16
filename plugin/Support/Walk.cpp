//===- Walk.cpp - Visits every attribute of some IR -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Walk.h"

#include "mlir/IR/Operation.h"

using namespace mlir;

void endian::walkAttributes(
    Operation *root, function_ref<void(Operation *, Attribute)> callback) {
  Operation *holder = root;
  AttrTypeWalker walker;
  walker.addWalk([&](Attribute attr) { callback(holder, attr); });
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    holder = op;
    walker.walk(op->getRawDictionaryAttrs());
    if (Attribute properties = op->getPropertiesAsAttribute())
      walker.walk(properties);
    walker.walk(LocationAttr(op->getLoc()));
    for (Type type : op->getResultTypes())
      walker.walk(type);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments()) {
          walker.walk(argument.getType());
          walker.walk(LocationAttr(argument.getLoc()));
        }
  });
}

void endian::applyReplacer(Operation *root, AttrTypeReplacer &replacer) {
  root->walk([&](Operation *op) {
    replacer.replaceElementsIn(op, /*replaceAttrs=*/true, /*replaceLocs=*/true,
                               /*replaceTypes=*/true);
    // That covers only the properties that are inherent attributes.
    Attribute properties = op->getPropertiesAsAttribute();
    Attribute replaced = properties ? replacer.replace(properties) : nullptr;
    if (replaced != properties)
      (void)op->setPropertiesFromAttribute(replaced,
                                           [&] { return op->emitError(); });
  });
}
