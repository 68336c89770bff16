//===- Loader.cpp - Opens the plugin's implementation ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader/Loader.h"

#include "llvm/Config/llvm-config.h"

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>

using namespace mlir;

[[noreturn]] static void stop(const std::string &reason) {
  std::fprintf(stderr, "mlir-endian: error: %s\n", reason.c_str());
  std::_Exit(EXIT_FAILURE);
}

/// This library's path with links resolved, since its companions lie beside
/// the file and not beside a link to it.
static const char *getOwnPath() {
  static char path[PATH_MAX];
  Dl_info info;
  if (!*path && !(dladdr(path, &info) && realpath(info.dli_fname, path)))
    stop("cannot find the path of EndianPlugin.so");
  return path;
}

static void checkHostVersion() {
  using GetVersionFn = void(unsigned *, unsigned *, unsigned *);
  auto *getVersion =
      reinterpret_cast<GetVersionFn *>(dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
  // A tool may leave this function out. Its symbols then have to speak for it.
  if (!getVersion)
    return;
  unsigned major, minor, patch;
  getVersion(&major, &minor, &patch);
  if (major != LLVM_VERSION_MAJOR || minor != LLVM_VERSION_MINOR)
    stop(std::string(getOwnPath()) +
         " was built for LLVM " LLVM_VERSION_STRING
         ", but this tool uses LLVM " +
         std::to_string(major) + "." + std::to_string(minor) + "." +
         std::to_string(patch) +
         "; rebuild the plugin with MLIR_DIR set to the tool's MLIR");
}

/// Returns null if the tool has the static library, and so needs no plugin.
static void *openCore() {
  if (dlsym(RTLD_DEFAULT, "mlirEndianLinkedMarker"))
    return nullptr;
  checkHostVersion();
  std::string path = getOwnPath();
  path.replace(path.rfind('/') + 1, std::string::npos, "EndianCore.so");
  void *core = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!core)
    stop(std::string("cannot load the plugin, which was built for "
                     "LLVM " LLVM_VERSION_STRING ": ") +
         dlerror());
  return core;
}

static void *getCore() {
  static void *core = openCore();
  return core;
}

static void *findInCore(const char *name) {
  void *function = dlsym(getCore(), name);
  if (!function)
    stop(dlerror());
  return function;
}

template <typename Fn, typename... Args>
static void callCore(const char *name, Args... args) {
  if (getCore())
    reinterpret_cast<Fn *>(findInCore(name))(getOwnPath(), args...);
}

void *endian::loadFunction(const char *name) {
  if (!getCore())
    stop(std::string("call the ") + name +
         " of the MLIREndian library, which is linked into this program");
  callCore<decltype(mlirEndianStartLibrary)>("mlirEndianStartLibrary");
  return findInCore(name);
}

void endian::loadAsPassPlugin() {
  callCore<decltype(mlirEndianStartPassPlugin)>("mlirEndianStartPassPlugin");
}

void endian::loadAsDialectPlugin(DialectRegistry *registry) {
  callCore<decltype(mlirEndianStartDialectPlugin)>(
      "mlirEndianStartDialectPlugin", registry);
}
