//===- RightCommand.cpp - The user's command, corrected -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RightCommand.h"

#include "Support/Shell.h"

#include "llvm/Support/CommandLine.h"

using namespace mlir;
using namespace mlir::endian;

namespace {
/// The parts of the command line. Each word is quoted for a shell.
struct CommandWords {
  std::string program;
  SmallVector<std::string> steps, output, rest;
  size_t currentStep = 0;
};
} // namespace

static CommandWords given;

void rightCommand::setCommandLine(
    int argc, char **argv, function_ref<bool(StringRef)> isTranslationName) {
  given.program = spellProgram("endian-translate", argv[0]);
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  SmallVector<const char *> words;
  llvm::cl::expandResponseFiles(argc, argv, /*EnvVar=*/nullptr, saver, words);
  for (size_t i = 0; i < words.size(); ++i) {
    StringRef word = words[i];
    StringRef name =
        word.starts_with("-") ? word.ltrim('-').split('=').first : "";
    if (isTranslationName(name)) {
      given.steps.push_back(("--" + name).str());
    } else if (name == "o" || name == "tensors") {
      StringRef value =
          word.contains('=') ? word.split('=').second : words[++i];
      // The right conversion brings its own --tensors.
      if (name == "o")
        given.output = {"-o", quoteForShell(value)};
    } else {
      given.rest.push_back(quoteForShell(word));
    }
  }
}

void rightCommand::setStep(size_t index) { given.currentStep = index; }

std::string rightCommand::spell(StringRef conversion, StringRef) {
  // The conversion goes before the step that refused, or in place of a wrong
  // one.
  SmallVector<std::string> words = given.steps;
  auto *step = words.begin() + given.currentStep;
  if (*step == "--big-to-little-endian" || *step == "--little-to-big-endian")
    step = words.erase(step);
  if (!conversion.empty())
    words.insert(step, conversion.str());

  // With nothing left to do, the output's name is not one for MLIR to take.
  if (words.empty())
    words.push_back("--import-tensorflow");
  else
    words.append(given.output);
  words.append(given.rest);
  return given.program + " " + llvm::join(words, " ");
}
