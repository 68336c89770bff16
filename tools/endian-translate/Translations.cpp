//===- Translations.cpp - What endian-translate can do --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Translations.h"

#include "RightCommand.h"

#include "Dialect/FormatSupport.h"
#include "Formats/Convert.h"
#include "Formats/Foreign.h"
#include "Formats/Import.h"
#include "Formats/TensorFlow/Export.h"
#include "Loader/Input.h"
#include "Transforms/ReadConstant.h"
#include "Transforms/ReplaceConstants.h"
#include "mlir-endian/Dialect/EndianAttrs.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::endian;
using SharedSource = std::shared_ptr<llvm::SourceMgr>;

namespace cl = llvm::cl;

cl::OptionCategory &endian::getToolCategory() {
  static cl::OptionCategory category("endian-translate options");
  return category;
}

static cl::opt<bool>
    outputText("output-text", cl::cat(getToolCategory()),
               cl::desc("Export text (.pbtxt) instead of binary"));
static cl::opt<SwappedTensors> swappedTensors(
    "tensors", cl::cat(getToolCategory()), cl::init(SwappedTensors::Usual),
    cl::desc("Which Const nodes are in the other byte order"),
    cl::values(
        clEnumValN(
            SwappedTensors::All, "all",
            "All, as from SerializeToString; the default for a GraphDef"),
        clEnumValN(SwappedTensors::Graph, "graph",
                   "Those outside functions; the default for a SavedModel or "
                   "MetaGraphDef"),
        clEnumValN(SwappedTensors::Functions, "functions",
                   "Those in functions, as from tf.io.write_graph"),
        clEnumValN(SwappedTensors::None, "none",
                   "None, as from a TensorFlow that swaps every Const")));
static cl::opt<bool> trustByteOrder(
    "trust-byte-order", cl::cat(getToolCategory()),
    cl::desc("Go on even if the file's numbers contradict the assumed order"));

static ReadOptions getToolReadOptions() {
  ReadOptions options = getReadOptions();
  options.trustByteOrder |= trustByteOrder;
  options.trustOption = "--trust-byte-order";
  options.spellCommand = rightCommand::spell;
  return options;
}

static constexpr StringLiteral toLittleDescription =
    "Make a file from a big-endian host portable";
static constexpr StringLiteral toBigDescription =
    "Give a file the byte order of a big-endian host";
static constexpr StringLiteral rewriteDescription =
    "Replace tensor_content by typed values";

// A translation does not know its name.
bool endian::keepsFormat(const Translation *translation) {
  return llvm::is_contained(
      {toLittleDescription, toBigDescription, rewriteDescription},
      translation->getDescription());
}

static llvm::MemoryBufferRef getFile(const SharedSource &source) {
  return *source->getMemoryBuffer(source->getMainFileID());
}

static void registerImport(StringRef name, StringRef description,
                           FileKind kind) {
  TranslateRegistration(name, description,
                        [kind](const SharedSource &source, raw_ostream &os,
                               MLIRContext *context) {
                          ReadOptions options = getToolReadOptions();
                          if (kind != FileKind::Auto)
                            options.kind = kind;
                          Block block;
                          if (failed(mlirEndianGetFormatSupport()->importFile(
                                  getFile(source), options, &block, context)))
                            return failure();
                          block.front().print(os);
                          return success();
                        });
}

/// Gives the exporter builtin constants for blobs and the endian dialect's.
static Attribute makeBuiltin(ElementsAttr attr, Location loc) {
  if (auto proto = dyn_cast<TensorProtoAttr>(attr))
    return proto.getDense();
  if (isa<DenseElementsAttr>(attr) || !holdsNumbers(attr))
    return attr;
  return convertToBuiltin(attr, loc);
}

static void registerExport(StringRef name, StringRef description,
                           decltype(exportGraphDef) *write) {
  TranslateRegistration(
      name, description,
      [write](const SharedSource &source, raw_ostream &os,
              MLIRContext *context) {
        if (sniff(getFile(source)) != FileSyntax::Other) {
          if (succeeded(refuseForeignFile(getFile(source), context)))
            emitError(FileLineColLoc::get(
                context, getFile(source).getBufferIdentifier(), 0, 0))
                << "export reads MLIR; put --import-tensorflow before it";
          return failure();
        }
        // No dialect stands behind TensorFlow's operations and types.
        context->allowUnregisteredDialects();
        // This overload has no hook, so --endian-input-format cannot reach it.
        auto module = parseSourceFile<ModuleOp>(*source, context);
        if (!module ||
            failed(replaceConstants(*module, Nesting::Containers, makeBuiltin)))
          return failure();
        return write(*module,
                     outputText ? ProtoEncoding::Text : ProtoEncoding::Binary,
                     os);
      });
}

static void registerSwap(StringRef name, StringRef description,
                         llvm::endianness from) {
  TranslateRegistration(name, description,
                        [from](const SharedSource &source, raw_ostream &os,
                               MLIRContext *context) {
                          ReadOptions options = getToolReadOptions();
                          if (isTFLite(getFile(source), options.kind))
                            return swapTFLite(getFile(source), options, from,
                                              os, context);
                          return swapProto(getFile(source), options, from,
                                           swappedTensors, os, context);
                        });
}

void endian::registerTranslations() {
  registerImport("import-tensorflow",
                 "Import any of these formats, told from the content",
                 FileKind::Auto);
  registerImport("import-graphdef", "Import a GraphDef", FileKind::GraphDef);
  registerImport("import-metagraph", "Import a MetaGraphDef",
                 FileKind::MetaGraphDef);
  registerImport("import-saved-model", "Import a SavedModel",
                 FileKind::SavedModel);
  registerImport("import-tensorproto", "Import a TensorProto",
                 FileKind::TensorProto);
  registerImport("import-tflite", "Import a TFLite model", FileKind::TFLite);

  registerExport("export-graphdef", "Export a module as a GraphDef",
                 exportGraphDef);
  registerExport("export-tensorproto",
                 "Export a module's one constant as a TensorProto",
                 exportTensorProto);

  registerSwap("big-to-little-endian", toLittleDescription,
               llvm::endianness::big);
  registerSwap("little-to-big-endian", toBigDescription,
               llvm::endianness::little);
  TranslateRegistration(
      "list-raw-tensors", "List the tensors whose bytes have a byte order",
      [](const SharedSource &source, raw_ostream &os, MLIRContext *context) {
        return listRawTensors(getFile(source), getToolReadOptions(), os,
                              context);
      });
  TranslateRegistration(
      "rewrite-tensor-content", rewriteDescription,
      [](const SharedSource &source, raw_ostream &os, MLIRContext *context) {
        return rewriteTensorContent(getFile(source), getToolReadOptions(), os,
                                    context);
      });
}
