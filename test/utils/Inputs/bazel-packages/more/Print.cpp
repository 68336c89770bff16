#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Attributes.h"
#include "mlir/IR/MLIRContext.h"

extern "C" void print() {
  mlir::MLIRContext context;
  mlir::parseAttribute(R"(dense<"0x070000080000"> : tensor<2xi24>)", &context)
      .dump();
}
