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
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using llvm::MemoryBuffer;
namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;

static cl::opt<std::string> inputPath(cl::Positional, cl::desc("<input file>"),
                                      cl::init("-"));
static cl::opt<std::string> outputPath("o", cl::desc("Output filename"),
                                       cl::value_desc("filename"),
                                       cl::init("-"));
static cl::opt<bool> allowUnregistered(
    "allow-unregistered-dialect",
    cl::desc("Accepted as by mlir-translate; they are always allowed"));
static cl::opt<std::string> inputMarker(
    "split-input-file", cl::ValueOptional,
    cl::desc("Translate each chunk between these markers by itself"));
static cl::opt<std::string>
    outputMarker("output-split-marker",
                 cl::desc("What to write between the chunks' results"));
static cl::opt<bool> verifyDiagnostics(
    "verify-diagnostics",
    cl::desc("Check diagnostics against the input's expected-* comments"));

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

static LogicalResult reportOutputError(const Twine &reason) {
  llvm::WithColor::error(llvm::errs(), "endian-translate")
      << "cannot write '" << outputPath << "': " << reason << "\n";
  return failure();
}

using WriteFn = function_ref<LogicalResult(raw_ostream &)>;

static LogicalResult writeAndFlush(llvm::raw_fd_ostream &os, WriteFn write) {
  LogicalResult result = write(os);
  os.flush();
  std::error_code error = os.error();
  os.clear_error();
  return error ? reportOutputError(error.message()) : result;
}

/// A regular file is replaced in one step, and only if `write` succeeds. It
/// keeps its permissions, and a link to it stays a link.
static LogicalResult writeOutput(WriteFn write) {
  fs::file_status status;
  bool exists = outputPath != "-" && !fs::status(outputPath, status);
  if (outputPath == "-" || (exists && !fs::is_regular_file(status))) {
    std::error_code error;
    llvm::raw_fd_ostream os(outputPath, error);
    return error ? reportOutputError(error.message())
                 : writeAndFlush(os, write);
  }

  SmallString<128> target;
  if (!exists || fs::real_path(outputPath, target))
    target = outputPath;
  llvm::Expected<fs::TempFile> temporary =
      fs::TempFile::create(target + ".%%%%%%.tmp");
  if (!temporary)
    return reportOutputError(llvm::toString(temporary.takeError()));
  if (exists)
    (void)fs::setPermissions(temporary->FD, status.permissions());
  llvm::raw_fd_ostream os(temporary->FD, /*shouldClose=*/false);
  LogicalResult result = writeAndFlush(os, write);
  if (llvm::Error error =
          failed(result) ? temporary->discard() : temporary->keep(target))
    return reportOutputError(llvm::toString(std::move(error)));
  return result;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  DialectRegistry registry;
  endian::registerEndian(registry);
  endian::registerEndianFormats();
  endian::registerTranslations();
  registerAsmPrinterCLOptions();
  registerMLIRContextCLOptions();
  cl::list<const Translation *, bool, TranslationParser> translations(
      "", cl::desc("Translations to perform, in order"), cl::OneOrMore);
  cl::ParseCommandLineOptions(
      argc, argv, "Imports, exports and converts TensorFlow's files\n");
  if (inputMarker.getNumOccurrences() && inputMarker.empty())
    inputMarker = kDefaultSplitMarker;

  std::string message;
  std::unique_ptr<MemoryBuffer> input = openInputFile(inputPath, &message);
  if (!input) {
    llvm::WithColor::error(llvm::errs(), "endian-translate") << message << "\n";
    return EXIT_FAILURE;
  }
  return failed(writeOutput([&](raw_ostream &os) {
    return splitAndProcessBuffer(
        std::move(input),
        [&](std::unique_ptr<MemoryBuffer> chunk, raw_ostream &chunkOutput) {
          return translate(translations, registry, std::move(chunk),
                           chunkOutput);
        },
        os, inputMarker, outputMarker);
  }));
}
