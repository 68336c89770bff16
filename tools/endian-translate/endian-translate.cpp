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
#include "RightCommand.h"
#include "Scraps.h"
#include "Translations.h"

#include "mlir-endian/Formats.h"
#include "mlir-endian/Register.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Support/ToolUtilities.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

#include <map>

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
static cl::extrahelp examples(R"(
Examples:
  Make a SavedModel from a big-endian host portable:
    $ endian-translate --big-to-little-endian model -o portable

  Print a TensorFlow or TFLite file as MLIR:
    $ endian-translate --import-tensorflow graph.pbtxt
)");

static bool isOutputFile(StringRef input) {
  fs::file_status from = getInputStatus(input), to;
  return outputPath != "-" && fs::is_regular_file(from) &&
         !fs::status(outputPath, to) && fs::equivalent(from, to);
}

namespace {
/// Runs the command line's translations on files.
struct Translator {
  LogicalResult translateFile(StringRef path, raw_ostream &os);
  LogicalResult translateBetweenMarkers(const MemoryBuffer &file,
                                        raw_ostream &os);
  LogicalResult translate(ArrayRef<const Translation *> steps,
                          std::unique_ptr<MemoryBuffer> input, raw_ostream &os);

  /// Whether the result is the input's model, in its format.
  bool isConversion() const { return llvm::all_of(translations, keepsFormat); }

  ArrayRef<const Translation *> translations;
  const DialectRegistry &registry;
  /// Whether any chunk gave a result, and whether any had an expected error.
  bool hasResult = false, hasGap = false;
};
} // namespace

/// Runs each of `steps` on the result of the one before.
LogicalResult Translator::translate(ArrayRef<const Translation *> steps,
                                    std::unique_ptr<MemoryBuffer> input,
                                    raw_ostream &os) {
  std::string name = input->getBufferIdentifier().str(), result;
  llvm::raw_string_ostream resultStream(result);
  {
    MLIRContext context(registry, MLIRContext::Threading::DISABLED);
    auto source = std::make_shared<llvm::SourceMgr>();
    source->AddNewSourceBuffer(std::move(input), SMLoc());
    auto run = [&] {
      rightCommand::setStep(translations.size() - steps.size());
      return (*steps.front())(source, steps.size() == 1 ? os : resultStream,
                              &context);
    };
    if (verifyDiagnostics) {
      SourceMgrDiagnosticVerifierHandler handler(*source, &context);
      bool hasFailed = failed(run());
      hasGap |= hasFailed;
      if (LogicalResult verdict = handler.verify();
          hasFailed || failed(verdict))
        return verdict;
    } else {
      SourceMgrDiagnosticHandler handler(*source, &context);
      if (failed(run()))
        return failure();
    }
  }
  if (steps.size() > 1)
    return translate(steps.drop_front(),
                     MemoryBuffer::getMemBuffer(result, name), os);
  hasResult = true;
  return success();
}

/// Leaves each marker of a split `file` as it is. `splitAndProcessBuffer` adds
/// line ends, and loses markers that have nothing before them.
LogicalResult Translator::translateBetweenMarkers(const MemoryBuffer &file,
                                                  raw_ostream &os) {
  bool hasFailed = false;
  size_t line = 1;
  for (StringRef chunk : llvm::split(file.getBuffer(), inputMarker)) {
    if (chunk.begin() != file.getBufferStart())
      os << inputMarker;
    std::string name = ("within split at " + file.getBufferIdentifier() + ":" +
                        Twine(line) + " offset ")
                           .str();
    line += chunk.count('\n');
    if (!chunk.empty())
      hasFailed |= failed(translate(
          translations, MemoryBuffer::getMemBufferCopy(chunk, name), os));
  }
  return failure(hasFailed);
}

LogicalResult Translator::translateFile(StringRef path, raw_ostream &os) {
  std::string message;
  std::unique_ptr<MemoryBuffer> input = openInputFile(path, &message);
  if (!input)
    return reportToolError(message);
  if (isConversion() && !inputMarker.empty() && outputMarker.empty())
    return translateBetweenMarkers(*input, os);
  if (!inputMarker.empty() && outputMarker.empty() && isOutputFile(path) &&
      input->getBuffer().contains(inputMarker))
    return reportToolError("'" + outputPath +
                           "' would lose its markers; give "
                           "--output-split-marker, or another output");
  return splitAndProcessBuffer(
      std::move(input),
      [&](std::unique_ptr<MemoryBuffer> chunk, raw_ostream &chunkOutput) {
        return translate(translations, std::move(chunk), chunkOutput);
      },
      os, inputMarker, outputMarker);
}

/// Translates the input into `output`. Of a SavedModel's folder a conversion
/// makes a whole folder, unless `-o` names a file.
static LogicalResult translateInput(Translator &translator, Output &output) {
  auto translateFile = [&](StringRef path, raw_ostream &os) {
    return translator.translateFile(path, os);
  };
  if (inputPath == "-" || !fs::is_directory(inputPath))
    return output.addFile(inputPath, outputPath, translateFile);

  // TensorFlow prefers the first.
  SmallVector<StringRef> names;
  SmallVector<SmallString<128>> graphs;
  for (StringRef name : {"saved_model.pb", "saved_model.pbtxt"}) {
    SmallString<128> path(inputPath);
    llvm::sys::path::append(path, name);
    if (fs::exists(path)) {
      names.push_back(name);
      graphs.push_back(path);
    }
  }
  if (names.empty())
    return reportToolError("the folder '" + inputPath +
                           "' has no saved_model.pb or saved_model.pbtxt");

  StringRef to = outputPath;
  bool namesFile = to == "-" || fs::exists(to) || to.ends_with(".pb") ||
                   to.ends_with(".pbtxt");
  if (translator.isConversion() &&
      (!namesFile || (to != "-" && fs::is_directory(to))))
    return output.addFolder(inputPath, to, names, translateFile);
  auto isOutput = [&](StringRef graph) { return fs::equivalent(graph, to); };
  if (graphs.size() > 1 && llvm::any_of(graphs, isOutput))
    return reportToolError("'" + to +
                           "' is only one of the model's two graphs; give -o "
                           "the folder to convert both");
  return output.addFile(graphs.front(), to, translateFile);
}

/// An expected error leaves its chunk out of the result. What remains of an
/// import or export is of use to a test, but must not take the input's place.
static bool wouldLoseData(const Translator &translator) {
  return translator.hasGap &&
         (!translator.hasResult || translator.isConversion() ||
          fs::is_directory(getInputStatus(inputPath)) ||
          isOutputFile(inputPath));
}

static void printTranslations(const TranslationParser &parser) {
  std::map<StringRef, StringRef> sorted;
  for (unsigned i = 0; i < parser.getNumOptions(); ++i)
    sorted[parser.getOption(i)] = parser.getDescription(i);
  for (auto [name, description] : sorted)
    llvm::errs() << "  --" << llvm::left_justify(name, 24) << description
                 << "\n";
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
  scraps::removeOnSignal();
  llvm::InitLLVM init(argc, argv, /*InstallPipeSignalExitHandler=*/false);
  DialectRegistry registry;
  registerEndian(registry);
  registerEndianFormats();
  registerTranslations();
  registerAsmPrinterCLOptions();
  registerMLIRContextCLOptions();
  cl::list<const Translation *, bool, TranslationParser> translations(
      "", cl::desc("Translations to perform, in order"),
      cl::cat(getToolCategory()));
  hideLLVMOptions();
  cl::SetVersionPrinter([](raw_ostream &os) {
    os << "endian-translate of mlir-endian " ENDIAN_VERSION
          ", built with MLIR " LLVM_VERSION_STRING "\n";
  });
  cl::ParseCommandLineOptions(
      argc, argv, "Imports, exports and converts TensorFlow's files\n");
  if (inputMarker.getNumOccurrences() && inputMarker.empty())
    inputMarker = kDefaultSplitMarker;
  if (translations.empty()) {
    (void)reportToolError("give one or more of these translations; --help "
                          "lists the other options");
    printTranslations(translations.getParser());
    return 1;
  }

  rightCommand::setCommandLine(argc, argv, [&](StringRef name) {
    TranslationParser &parser = translations.getParser();
    return parser.findOption(name) != parser.getNumOptions();
  });
  Translator translator{translations, registry};
  Output output;
  if (failed(translateInput(translator, output)))
    return 1;
  if (!output.hasFiles() || !wouldLoseData(translator))
    return failed(output.commit());
  llvm::WithColor::warning(llvm::errs(), "endian-translate")
      << "'" << outputPath
      << "' is not written, since an expected error leaves the result "
         "incomplete\n";
  return 0;
}
