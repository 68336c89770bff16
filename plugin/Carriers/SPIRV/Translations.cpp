//===- Translations.cpp - SPIR-V files in translations --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/SPIRV/Translations.h"

#include "Carriers/SPIRV/Bytes.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::endian;

using Sources = std::shared_ptr<llvm::SourceMgr>;

/// A copy's name ends at random, so it is known by its content.
static LogicalResult replaceCopies(StringRef prefix, StringRef binary,
                                   StringRef portable, MLIRContext *context) {
  namespace path = llvm::sys::path;
  if (prefix.empty() || binary == portable)
    return success();
  std::string example = (prefix + "x").str();
  StringRef start = path::filename(example).drop_back();
  std::error_code error;
  llvm::sys::fs::directory_iterator file(
      path::has_parent_path(example) ? path::parent_path(example) : ".", error);
  for (decltype(file) end; !error && file != end; file.increment(error)) {
    if (!path::filename(file->path()).starts_with(start))
      continue;
    auto content = llvm::MemoryBuffer::getFile(file->path());
    if (!content || (*content)->getBuffer() != binary)
      continue;
    if (llvm::Error failure =
            llvm::writeToOutput(file->path(), [&](raw_ostream &os) {
              os << portable;
              return llvm::Error::success();
            }))
      return emitError(UnknownLoc::get(context), toString(std::move(failure)));
  }
  return success();
}

TranslateFunction endian::makeSPIRVPortable(StringRef name,
                                            TranslateFunction stock,
                                            std::string (*getCopyPrefix)()) {
  if (name == "serialize-spirv")
    return [stock, getCopyPrefix](const Sources &input, raw_ostream &os,
                                  MLIRContext *context) {
      std::string binary;
      llvm::raw_string_ostream binaryStream(binary);
      LogicalResult result = stock(input, binaryStream, context);
      std::string portable = convertSPIRVBytes(binary, convertSPIRVToFile);
      os << portable;
      return failed(result)
                 ? result
                 : replaceCopies(getCopyPrefix(), binary, portable, context);
    };
  if (name == "deserialize-spirv")
    return
        [stock](const Sources &input, raw_ostream &os, MLIRContext *context) {
          const llvm::MemoryBuffer *file =
              input->getMemoryBuffer(input->getMainFileID());
          auto converted = std::make_shared<llvm::SourceMgr>();
          converted->AddNewSourceBuffer(
              llvm::MemoryBuffer::getMemBufferCopy(
                  convertSPIRVBytes(file->getBuffer(), convertSPIRVFromFile),
                  file->getBufferIdentifier()),
              SMLoc());
          return stock(converted, os, context);
        };
  return stock;
}
