//===- RootVerification.cpp - Sees each parsed module ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/RootVerification.h"

#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace mlir::endian;

namespace {
using host::RootHook;

/// Keeps a context's hook, since the model below has no room for it.
struct RootHookHolder : DialectInterface::Base<RootHookHolder> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RootHookHolder)
  RootHookHolder(Dialect *dialect, RootHook hook) : Base(dialect), hook(hook) {}
  RootHook hook;
};

using VerifyFn = LogicalResult (*)(Operation *);
LogicalResult verifyInvariantsOfModule(Operation *op);

/// An explicit instantiation may name a private member.
template <VerifyFn Verify>
struct VerifierAccess {
  friend LogicalResult verifyInvariantsOfModule(Operation *op) {
    return Verify(op);
  }
};
template struct VerifierAccess<&ModuleOp::Op::verifyInvariants>;

struct HookedModuleOp : ModuleOp {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(HookedModuleOp)
  using ModuleOp::ModuleOp;

  static auto getVerifyInvariantsFn() {
    return [](Operation *op) {
      auto *holder = op->getDialect()->getRegisteredInterface<RootHookHolder>();
      if (!op->getParentOp() && failed(holder->hook(op)))
        return failure();
      return verifyInvariantsOfModule(op);
    };
  }
};

using StockModel = RegisteredOperationName::Model<ModuleOp>;

/// The methods of `StockModel` are final, so this is a sibling of it.
struct HookedModel : RegisteredOperationName::Model<HookedModuleOp> {
  HookedModel(Dialect *dialect, detail::InterfaceMap interfaces,
              ArrayRef<StringAttr> attributes)
      : Model(dialect) {
    typeID = TypeID::get<ModuleOp>();
    interfaceMap = std::move(interfaces);
    attributeNames = attributes;
  }
};
static_assert(sizeof(HookedModel) == sizeof(StockModel));
} // namespace

void host::hookRootVerification(Dialect &builtin, RootHook hook) {
  builtin.addInterface<RootHookHolder>(hook);

  // Operations and the context point at the model, so it is replaced in place.
  OperationName name(ModuleOp::getOperationName(), builtin.getContext());
  auto *model = static_cast<OperationName::Impl *>(name.getAsOpaquePointer());
  detail::InterfaceMap interfaces = std::move(model->getInterfaceMap());
  ArrayRef<StringAttr> attributes = model->getAttributeNames();
  model->~Impl();
  new (model) HookedModel(&builtin, std::move(interfaces), attributes);
}
