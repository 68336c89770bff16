//===- FormatSupport.cpp - The way to the optional formats ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/FormatSupport.h"

#include <dlfcn.h>
#include <mutex>

using namespace mlir;
using namespace mlir::endian;

namespace {
struct Provider {
  /// Passes may be the first to ask, from several threads.
  std::mutex mutex;
  const FormatSupport *support = nullptr;
  std::string library;
};
} // namespace

static Provider &getProvider() {
  static Provider provider;
  return provider;
}

void endian::setFormatSupport(const FormatSupport *support) {
  getProvider().support = support;
}

void endian::setFormatSupportLibrary(std::string path) {
  getProvider().library = std::move(path);
}

const FormatSupport *
endian::getFormatSupport(FormatSupport::EmitErrorFn emitError) {
  Provider &provider = getProvider();
  std::lock_guard<std::mutex> lock(provider.mutex);
  if (provider.support)
    return provider.support;
  if (provider.library.empty()) {
    emitError() << "this tool cannot read TensorFlow's formats; link it with "
                   "MLIREndianFormats and call registerEndianFormats()";
    return nullptr;
  }
  void *library = dlopen(provider.library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void *get = library ? dlsym(library, "mlirEndianGetFormatSupport") : nullptr;
  if (!get) {
    emitError() << "cannot load the reader of TensorFlow's formats: "
                << std::string(dlerror());
    return nullptr;
  }
  provider.support =
      reinterpret_cast<decltype(mlirEndianGetFormatSupport) *>(get)();
  return provider.support;
}
