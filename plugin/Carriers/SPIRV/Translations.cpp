//===- Translations.cpp - SPIR-V files in translations --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/SPIRV/Translations.h"

#include "Carriers/SPIRV/Bytes.h"
#include "Support/MakeShared.h"

#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::endian;

using Sources = std::shared_ptr<llvm::SourceMgr>;

TranslateFunction endian::makeSPIRVPortable(StringRef name,
                                            TranslateFunction stock) {
  if (name == "serialize-spirv")
    return
        [stock](const Sources &input, raw_ostream &os, MLIRContext *context) {
          std::string binary;
          llvm::raw_string_ostream binaryStream(binary);
          LogicalResult result = stock(input, binaryStream, context);
          os << convertSPIRVBytes(binary, convertSPIRVToFile);
          return result;
        };
  if (name == "deserialize-spirv")
    return
        [stock](const Sources &input, raw_ostream &os, MLIRContext *context) {
          const llvm::MemoryBuffer *file =
              input->getMemoryBuffer(input->getMainFileID());
          auto converted = makeShared<llvm::SourceMgr>();
          converted->AddNewSourceBuffer(
              llvm::MemoryBuffer::getMemBufferCopy(
                  convertSPIRVBytes(file->getBuffer(), convertSPIRVFromFile),
                  file->getBufferIdentifier()),
              SMLoc());
          return stock(converted, os, context);
        };
  return stock;
}
