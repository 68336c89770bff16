//===- Notes.cpp - What a process tells the harness -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Notes.h"

#include "Support/Message.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

#include <cstdlib>
#include <mutex>

using namespace mlir;

static thread_local unsigned numSilencers;

endian::NoteSilencer::NoteSilencer() { ++numSilencers; }
endian::NoteSilencer::~NoteSilencer() { --numSilencers; }

static void appendNote(const Twine &note) {
  if (numSilencers)
    return;
  const char *path = std::getenv("MLIR_ENDIAN_NOTES");
  if (!path || !*path)
    return;
  static std::mutex mutex;
  static llvm::StringSet<> &written = *new llvm::StringSet<>;
  std::string line = (note + "\n").str();
  std::lock_guard<std::mutex> lock(mutex);
  if (!written.insert(line).second)
    return;

  std::error_code error;
  llvm::raw_fd_ostream file(path, error, llvm::sys::fs::OF_Append);
  if (!error) {
    file.SetUnbuffered();
    file << line;
    error = file.error();
  }
  if (error)
    endian::stop({}, Twine("cannot write to ") + path +
                         ", which MLIR_ENDIAN_NOTES names: " + error.message());
}

void endian::noteRepair(StringRef repair) { appendNote("repaired " + repair); }

void endian::noteGuess(StringRef file) { appendNote("guessed " + file); }
