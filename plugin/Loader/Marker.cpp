//===- Marker.cpp - Says that a program has the repairs -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A link takes this object with the repairs, or by asking for its symbol. That
// serves a program that holds MLIR but makes no context, and so calls none.
//
//===----------------------------------------------------------------------===//

/// Tells the plugin's loader and the harness that a tool needs no plugin.
extern "C" const char mlirEndianLinkedMarker[] =
    "mlir-endian is linked into this tool";
