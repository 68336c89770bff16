//===- Input.cpp - Lets a host tool read TensorFlow's files ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader/Input.h"

#include "Dialect/TensorReader.h"
#include "Formats/Sniff.h"
#include "Host/ToolInput.h"
#include "Loader/Options.h"
#include "Loader/Repairs.h"
#include "Support/Message.h"
#include "Support/Notes.h"
#include "Support/Shell.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <mutex>

using namespace mlir;
using namespace mlir::endian;
namespace cl = llvm::cl;

namespace {
struct InputOptions {
  cl::opt<FileKind> kind{
      "endian-input-format", cl::desc("What the input file holds"),
      cl::init(FileKind::Auto),
      cl::values(
          clEnumValN(FileKind::Auto, "auto", "Tell from the content"),
          clEnumValN(FileKind::MLIR, "mlir", "MLIR text or bytecode"),
          clEnumValN(FileKind::GraphDef, "graphdef", "A GraphDef"),
          clEnumValN(FileKind::MetaGraphDef, "metagraph", "A MetaGraphDef"),
          clEnumValN(FileKind::SavedModel, "saved-model", "A SavedModel"),
          clEnumValN(FileKind::TensorProto, "tensorproto", "A TensorProto"),
          clEnumValN(FileKind::TFLite, "tflite", "A TFLite model"))};
  cl::opt<unsigned> expansionLimit{
      "endian-expansion-limit", cl::value_desc("MiB"),
      cl::desc(
          "Memory that the TensorFlow data of one input may take beyond "
          "what it spells out, such as the repeated end of a short *_val list"),
      cl::init(ReadOptions().expansionLimitMiB)};
  cl::opt<bool> trustByteOrder{
      "endian-trust-byte-order",
      cl::desc("Import a model even if its numbers look big-endian")};

  /// Why the parser does not import, or nothing if it does.
  std::string obstacle = "it was built without TensorFlow's formats";

  InputOptions() {
    expansionLimit.setCallback(TensorReader::setLimit);
    // MLIR input needs no hook, so only a user who asks for a format is told.
    kind.setCallback([this](FileKind wanted) {
      if (wanted != FileKind::Auto && wanted != FileKind::MLIR &&
          !obstacle.empty())
        warn("this tool's parser cannot be made to import (" + obstacle +
             "); use endian-translate");
    });
  }
};
} // namespace

/// Null if another copy of mlir-endian has registered them.
static InputOptions *getInputOptions() {
  static InputOptions *options = ownsOptions() ? new InputOptions : nullptr;
  return options;
}

[[maybe_unused]] static const bool inputRegisteredAtStart =
    isLinkedIn && getInputOptions();

void endian::registerOptions() { getInputOptions(); }

static std::string translatorPath;

void endian::setTranslatorPath(std::string path) {
  translatorPath = std::move(path);
}

/// The command converts `file` into a new one in the working folder. For an
/// input that is no file, such as stdin, it is a filter.
static std::string spellConversion(StringRef conversion, StringRef file) {
  std::string command =
      spellProgram("endian-translate", translatorPath) + " " + conversion.str();
  if (auto &kind = getInputOptions()->kind; kind != FileKind::Auto) {
    auto index = static_cast<unsigned>(kind.getValue());
    command +=
        (" --" + kind.ArgStr + "=" + kind.getParser().getOption(index)).str();
  }
  if (!llvm::sys::fs::is_regular_file(file))
    return command;
  StringRef name = llvm::sys::path::filename(file);
  std::string output = ("little-" + name).str();
  for (int number = 2; llvm::sys::fs::exists(output); ++number)
    output = ("little-" + Twine(number) + "-" + name).str();
  return command + " " + quoteForShell(file) + " -o " + quoteForShell(output);
}

ReadOptions endian::getReadOptions() {
  ReadOptions options;
  options.kind = getInputOptions()->kind;
  options.expansionLimitMiB = getInputOptions()->expansionLimit;
  options.trustByteOrder = getInputOptions()->trustByteOrder;
  options.spellCommand = spellConversion;
  return options;
}

static std::optional<LogicalResult> importForeign(llvm::MemoryBufferRef file,
                                                  size_t offset, Block *block,
                                                  MLIRContext *context) {
  ReadOptions options = getReadOptions();
  options.chunkOffset = offset;
  if (options.kind == FileKind::Auto ? sniff(file) == FileSyntax::Other
                                     : options.kind == FileKind::MLIR)
    return std::nullopt;
  noteRepair("TensorFlow input");
  const FormatSupport *formats = getFormatSupport([&] {
    return emitError(FileLineColLoc::get(context, file.getBufferIdentifier(),
                                         /*line=*/0, /*column=*/0));
  });
  return formats ? formats->importFile(file, options, block, context)
                 : failure();
}

void endian::installInputHook() {
  if (!isEnabled())
    return;
  static std::once_flag once;
  std::call_once(once, [] {
    getInputOptions()->obstacle =
        llvm::toString(host::hookToolInput(importForeign));
    reportRepair("TensorFlow input", getInputOptions()->obstacle);
  });
}
