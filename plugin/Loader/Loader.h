//===- Loader.h - Opens the plugin's implementation -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// mlir-opt hides the reason why a plugin did not load, and carries on without
// it. So EndianPlugin.so refers to no symbol of LLVM and always loads. It then
// opens EndianCore.so itself, and stops the tool with the reason if it cannot.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_LOADER_LOADER_H
#define ENDIAN_LOADER_LOADER_H

namespace mlir {
class DialectRegistry;

namespace endian {

void loadAsPassPlugin();
void loadAsDialectPlugin(DialectRegistry *registry);

/// The core's definition of a function of the C interface.
void *loadFunction(const char *name);

} // namespace endian
} // namespace mlir

extern "C" {
/// Defined by EndianCore.so. `pluginPath` names EndianPlugin.so.
void mlirEndianStartLibrary(const char *pluginPath);
void mlirEndianStartPassPlugin(const char *pluginPath);
void mlirEndianStartDialectPlugin(const char *pluginPath,
                                  mlir::DialectRegistry *registry);
}

#endif // ENDIAN_LOADER_LOADER_H
