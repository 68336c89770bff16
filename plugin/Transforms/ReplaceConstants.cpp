//===- ReplaceConstants.cpp - Swaps constants for others ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/ReplaceConstants.h"

#include "Transforms/ReadConstant.h"

#include "mlir/IR/Verifier.h"
#include "llvm/Support/Threading.h"

using namespace mlir;
using namespace mlir::endian;

/// Stores `attr` as the properties or the attributes of an operation.
using StoreFn = function_ref<LogicalResult(Attribute)>;

/// Changes `from` to `to`, or to as many entries of `to` as `op` accepts.
static void storeAccepted(Operation *op, Attribute from, Attribute to,
                          StoreFn store) {
  if (from == to)
    return;
  // The handler serves the whole context, so leave other threads' diagnostics.
  ScopedDiagnosticHandler quiet(
      op->getContext(), [thread = llvm::get_threadid()](Diagnostic &) {
        return success(llvm::get_threadid() == thread);
      });
  auto tryStore = [&](Attribute attr) {
    return succeeded(store(attr)) &&
           succeeded(verify(op, /*verifyRecursively=*/false));
  };
  if (tryStore(to))
    return;
  if (auto entries = dyn_cast<DictionaryAttr>(to)) {
    for (NamedAttribute entry : entries) {
      NamedAttrList list(cast<DictionaryAttr>(from));
      if (list.set(entry.getName(), entry.getValue()) == entry.getValue())
        continue;
      DictionaryAttr candidate = list.getDictionary(op->getContext());
      if (tryStore(candidate))
        from = candidate;
    }
  }
  (void)store(from);
}

LogicalResult endian::replaceConstants(Operation *root, Nesting nesting,
                                       ConvertConstantFn convert) {
  return replaceAttributes(
      root, nesting,
      [&](Attribute attr, Location loc) -> std::optional<Attribute> {
        if (auto elements = dyn_cast<ElementsAttr>(attr))
          return convert(elements, loc);
        return std::nullopt;
      });
}

LogicalResult endian::replaceAttributes(Operation *root, Nesting nesting,
                                        ConvertAttributeFn convert) {
  Operation *user = nullptr;
  bool hadError = false;
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [](Type type) { return std::make_pair(type, WalkResult::skip()); });
  replacer.addReplacement([&](Attribute attr) {
    if (std::optional<Attribute> converted = convert(attr, user->getLoc())) {
      hadError |= !*converted;
      return std::make_pair(*converted ? *converted : attr, WalkResult::skip());
    }
    bool descend =
        nesting == Nesting::Anywhere || isa<ArrayAttr, DictionaryAttr>(attr);
    return std::make_pair(attr,
                          descend ? WalkResult::advance() : WalkResult::skip());
  });

  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    user = op;
    // `replaceElementsIn` misses the properties of unregistered operations, and
    // drops a property that cannot hold its replacement.
    if (Attribute properties = op->getPropertiesAsAttribute())
      storeAccepted(op, properties, replacer.replace(properties),
                    [&](Attribute attr) {
                      return op->setPropertiesFromAttribute(
                          attr, [&] { return emitError(op->getLoc()); });
                    });
    DictionaryAttr attrs = op->getRawDictionaryAttrs();
    storeAccepted(op, attrs, replacer.replace(attrs), [&](Attribute attr) {
      op->setDiscardableAttrs(cast<DictionaryAttr>(attr));
      return success();
    });
  });
  return failure(hadError);
}

Attribute endian::convertToBuiltin(ElementsAttr attr, Location loc) {
  if (holdsZeroWidthNumbers(attr)) {
    emitWarning(loc) << "a constant of " << attr.getType()
                     << " is not made builtin, because MLIR could not print it "
                        "on a big-endian host";
    return attr;
  }
  FailureOr<Bytes> bytes = readConstant([&] { return emitError(loc); }, attr);
  if (failed(bytes))
    return {};
  return getBuiltinAttr(attr.getShapedType(), std::move(*bytes));
}
