//===- Translations.cpp - Repairs a tool's translations -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader/Translations.h"

#include "Carriers/SPIRV/Translations.h"
#include "Host/HostOptions.h"
#include "Host/Translations.h"
#include "Loader/Options.h"
#include "Loader/Repairs.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"

using namespace mlir;

void endian::repairTranslations(void (*addTo)(DialectRegistry &)) {
  if (!isEnabled())
    return;
  auto registry = std::make_shared<DialectRegistry>();
  addTo(*registry);
  // The tool makes its own contexts, and first shows them to a translation.
  for (auto &[name, translation] : host::getTranslations()) {
    TranslateFunction run =
        makeSPIRVPortable(name, *translation, host::getSPIRVCopyPrefix);
    *translation = Translation(
        [run, registry](auto &input, raw_ostream &os, MLIRContext *context) {
          context->appendDialectRegistry(*registry);
          return run(input, os, context);
        },
        translation->getDescription(), translation->getInputAlignment());
  }
  reportRepair("translations, and SPIR-V files");
}
