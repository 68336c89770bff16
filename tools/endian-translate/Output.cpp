//===- Output.cpp - Writes whole or not at all ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Output.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::endian;
namespace fs = llvm::sys::fs;

LogicalResult endian::reportToolError(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "endian-translate") << message << "\n";
  return failure();
}

static LogicalResult reportOutputError(StringRef path, const Twine &reason) {
  return reportToolError("cannot write '" + path + "': " + reason);
}

static LogicalResult writeAndFlush(StringRef path, llvm::raw_fd_ostream &os,
                                   WriteFn write) {
  LogicalResult result = write(os);
  os.flush();
  std::error_code error = os.error();
  os.clear_error();
  return error ? reportOutputError(path, error.message()) : result;
}

LogicalResult endian::writeFile(StringRef path, WriteFn write) {
  fs::file_status status;
  bool exists = path != "-" && !fs::status(path, status);
  if (path == "-" || (exists && !fs::is_regular_file(status))) {
    std::error_code error;
    llvm::raw_fd_ostream os(path, error);
    return error ? reportOutputError(path, error.message())
                 : writeAndFlush(path, os, write);
  }

  SmallString<128> target;
  if (!exists || fs::real_path(path, target))
    target = path;
  llvm::Expected<fs::TempFile> temporary =
      fs::TempFile::create(target + ".%%%%%%.tmp");
  if (!temporary)
    return reportOutputError(path, llvm::toString(temporary.takeError()));
  if (exists)
    (void)fs::setPermissions(temporary->FD, status.permissions());
  llvm::raw_fd_ostream os(temporary->FD, /*shouldClose=*/false);
  LogicalResult result = writeAndFlush(path, os, write);
  if (llvm::Error error =
          failed(result) ? temporary->discard() : temporary->keep(target))
    return reportOutputError(path, llvm::toString(std::move(error)));
  return result;
}

/// Links are followed, so that the copy stands alone. It may lie in `from`.
static LogicalResult copyEntries(StringRef from, StringRef copy) {
  std::error_code error;
  std::string current = from.str();
  for (fs::recursive_directory_iterator entry(from, error), end;
       !error && entry != end; entry.increment(error)) {
    current = entry->path();
    if (fs::equivalent(current, copy)) {
      entry.no_push();
      continue;
    }
    SmallString<128> target(copy);
    llvm::sys::path::append(target, StringRef(current).substr(from.size()));
    if ((error = fs::is_directory(current)
                     ? fs::create_directory(target, /*IgnoreExisting=*/false,
                                            fs::all_all)
                     : fs::copy_file(current, target)))
      break;
  }
  return error ? reportToolError("cannot copy '" + current +
                                 "': " + error.message())
               : success();
}

LogicalResult
endian::copyFolder(StringRef from, StringRef to,
                   function_ref<LogicalResult(StringRef copy)> finish) {
  SmallString<128> target, copy;
  if (fs::real_path(to, target))
    target = to.rtrim('/');
  std::error_code error;
  if (fs::directory_iterator(target, error) != fs::directory_iterator())
    return reportOutputError(to, "it is another folder, and is not empty");
  fs::createUniquePath(target + ".%%%%%%.tmp", copy, /*MakeAbsolute=*/false);
  if ((error =
           fs::create_directory(copy, /*IgnoreExisting=*/false, fs::all_all)))
    return reportOutputError(to, error.message());
  if (succeeded(copyEntries(from, copy)) && succeeded(finish(copy))) {
    if (!(error = fs::rename(copy, target)))
      return success();
    (void)reportOutputError(to, error.message());
  }
  (void)fs::remove_directories(copy);
  return failure();
}
