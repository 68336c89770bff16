//===- endian-translate.cpp - Converts TensorFlow's files -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This has the command line of `mlirTranslateMain`, which cannot be used: it
// empties the output file before it reads the input, and removes it on failure.
//
//===----------------------------------------------------------------------===//

#include "Output.h"
#include "Translations.h"

#include "mlir-endian/Formats.h"
#include "mlir-endian/Register.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Support/ToolUtilities.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::endian;
using llvm::MemoryBuffer;
namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;

static cl::opt<std::string>
    inputPath(cl::Positional, cl::desc("<input file or SavedModel folder>"),
              cl::init("-"));
static cl::opt<std::string> outputPath("o", cl::desc("Output filename"),
                                       cl::value_desc("filename"),
                                       cl::init("-"),
                                       cl::cat(getToolCategory()));
static cl::opt<bool> allowUnregistered(
    "allow-unregistered-dialect",
    cl::desc("Accepted as by mlir-translate; they are always allowed"),
    cl::cat(getToolCategory()));
static cl::opt<std::string> inputMarker(
    "split-input-file", cl::ValueOptional,
    cl::desc("Translate each chunk between these markers by itself"),
    cl::cat(getToolCategory()));
static cl::opt<std::string>
    outputMarker("output-split-marker",
                 cl::desc("What to write between the chunks' results"),
                 cl::cat(getToolCategory()));
static cl::opt<bool> verifyDiagnostics(
    "verify-diagnostics",
    cl::desc("Check diagnostics against the input's expected-* comments"),
    cl::cat(getToolCategory()));

/// Runs each of `translations` on the result of the one before.
static LogicalResult translate(ArrayRef<const Translation *> translations,
                               const DialectRegistry &registry,
                               std::unique_ptr<MemoryBuffer> input,
                               raw_ostream &os) {
  std::string name = input->getBufferIdentifier().str(), result;
  llvm::raw_string_ostream resultStream(result);
  {
    MLIRContext context(registry, MLIRContext::Threading::DISABLED);
    auto source = std::make_shared<llvm::SourceMgr>();
    source->AddNewSourceBuffer(std::move(input), SMLoc());
    auto run = [&] {
      return (*translations.front())(
          source, translations.size() == 1 ? os : resultStream, &context);
    };
    if (verifyDiagnostics) {
      SourceMgrDiagnosticVerifierHandler handler(*source, &context);
      bool hasFailed = failed(run());
      if (LogicalResult verdict = handler.verify();
          hasFailed || failed(verdict))
        return verdict;
    } else {
      SourceMgrDiagnosticHandler handler(*source, &context);
      if (failed(run()))
        return failure();
    }
  }
  if (translations.size() == 1)
    return success();
  return translate(translations.drop_front(), registry,
                   MemoryBuffer::getMemBuffer(result, name), os);
}

using TranslateFileFn = function_ref<LogicalResult(StringRef, raw_ostream &)>;

/// Translates the graph of the SavedModel whose folder is the input. The
/// output is a whole folder too, if the result `isModel` and `-o` names no
/// file.
static LogicalResult translateFolder(TranslateFileFn translateFile,
                                     bool isModel) {
  auto join = [](StringRef folder, StringRef name) {
    SmallString<128> path(folder);
    llvm::sys::path::append(path, name);
    return path;
  };
  // TensorFlow prefers the first.
  SmallVector<std::pair<StringRef, std::string>> graphs;
  for (StringRef name : {"saved_model.pb", "saved_model.pbtxt"})
    if (fs::exists(join(inputPath, name)))
      graphs.emplace_back(name, "");
  if (graphs.empty())
    return reportToolError("the folder '" + inputPath +
                           "' has no saved_model.pb or saved_model.pbtxt");

  StringRef output = outputPath;
  bool namesFile = output == "-" || fs::exists(output) ||
                   output.ends_with(".pb") || output.ends_with(".pbtxt");
  if (!isModel || (namesFile && !fs::is_directory(output)))
    return writeFile(output, [&](raw_ostream &os) {
      return translateFile(join(inputPath, graphs.front().first), os);
    });

  for (auto &[name, result] : graphs) {
    llvm::raw_string_ostream os(result);
    if (failed(translateFile(join(inputPath, name), os)))
      return failure();
  }
  auto writeGraphs = [&](StringRef folder) {
    return success(llvm::all_of(graphs, [&](const auto &graph) {
      return succeeded(
          writeFile(join(folder, graph.first), [&](raw_ostream &os) {
            os << graph.second;
            return success();
          }));
    }));
  };
  return fs::equivalent(inputPath, output)
             ? writeGraphs(output)
             : copyFolder(inputPath, output, writeGraphs);
}

/// A shared LLVM registers the options of all its passes and back ends.
static void hideLLVMOptions() {
  for (auto &entry : cl::getRegisteredOptions())
    if (StringRef name = entry.second->ArgStr;
        name.starts_with("endian-") || name.starts_with("mlir-"))
      entry.second->addCategory(getToolCategory());
  cl::HideUnrelatedOptions(getToolCategory());
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  DialectRegistry registry;
  registerEndian(registry);
  registerEndianFormats();
  registerTranslations();
  registerAsmPrinterCLOptions();
  registerMLIRContextCLOptions();
  cl::list<const Translation *, bool, TranslationParser> translations(
      "", cl::desc("Translations to perform, in order"),
      cl::cat(getToolCategory()), cl::OneOrMore);
  hideLLVMOptions();
  cl::ParseCommandLineOptions(
      argc, argv, "Imports, exports and converts TensorFlow's files\n");
  if (inputMarker.getNumOccurrences() && inputMarker.empty())
    inputMarker = kDefaultSplitMarker;

  auto translateFile = [&](StringRef path, raw_ostream &os) {
    std::string message;
    std::unique_ptr<MemoryBuffer> input = openInputFile(path, &message);
    if (!input)
      return reportToolError(message);
    return splitAndProcessBuffer(
        std::move(input),
        [&](std::unique_ptr<MemoryBuffer> chunk, raw_ostream &chunkOutput) {
          return translate(translations, registry, std::move(chunk),
                           chunkOutput);
        },
        os, inputMarker, outputMarker);
  };
  if (inputPath != "-" && fs::is_directory(inputPath))
    return failed(translateFolder(translateFile,
                                  llvm::all_of(translations, keepsFormat)));
  return failed(writeFile(outputPath, [&](raw_ostream &os) {
    return translateFile(inputPath, os);
  }));
}
