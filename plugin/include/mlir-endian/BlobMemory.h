//===- BlobMemory.h - States a project's blob order -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A big-endian process whose own code touches the bytes of resource blobs has
// to be told in which order that code means them. Say it once, at file scope,
// beside `main` or a plugin's entry point:
//
//   MLIR_ENDIAN_STATE_BLOB_MEMORY(host);
//
// That holds for the whole process, unless the user gives another order. This
// header serves C and C++, and needs no library.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_BLOBMEMORY_H
#define ENDIAN_BLOBMEMORY_H

/// `order` is `host` if the project's code takes the bytes of a blob for
/// numbers as C has them, and `little` if it takes them for a file's bytes.
#define MLIR_ENDIAN_STATE_BLOB_MEMORY(order)                                   \
  MLIR_ENDIAN_ADD_NOTE(MLIR_ENDIAN_NOTE_##order)

// The statement is an ELF note, which outlives stripping and needs no code to
// run. Built programs hold these numbers, so they never change.
#define MLIR_ENDIAN_NOTE_OWNER "mlir-endian"
#define MLIR_ENDIAN_NOTE_host 0x101
#define MLIR_ENDIAN_NOTE_little 0x102
#define MLIR_ENDIAN_NOTE_NO_BLOB_CODE 0x103

// clang-format off
#ifdef __ELF__
#define MLIR_ENDIAN_NOTE_HEADER(type) ".long 12, 0, " #type "\n"
#define MLIR_ENDIAN_ADD_NOTE(type) \
  __asm__(".pushsection .note.mlir-endian, \"a\", %note\n.balign 4\n" \
          MLIR_ENDIAN_NOTE_HEADER(type) \
          ".asciz \"" MLIR_ENDIAN_NOTE_OWNER "\"\n.popsection")
#else
#define MLIR_ENDIAN_ADD_NOTE(type) struct MlirEndianNoNote
#endif
// clang-format on

#endif // ENDIAN_BLOBMEMORY_H
