//===- Sniff.cpp - Tells TensorFlow's files from MLIR's -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Sniff.h"

#include "Formats/Protobuf/Lexer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

using namespace mlir::endian;
using llvm::StringRef;

static constexpr size_t headBytes = 4096;

/// The fields that a text file may start with, of all four kinds of message,
/// and then of the foreign ones that are refused by name.
static constexpr llvm::StringLiteral topLevelFields =
    "node library version versions debug_info meta_info_def graph_def "
    "saver_def collection_def signature_def asset_file_def object_graph_def "
    "saved_model_schema_version meta_graphs dtype tensor_shape version_number "
    "tensor_content resource_handle_val variant_val float_val double_val "
    "int_val string_val scomplex_val int64_val bool_val dcomplex_val half_val "
    "uint32_val uint64_val float8_val "
    "ir_version dims data_type model_checkpoint_path";

static bool isControl(char c) { return c > 0 && c < ' ' && !llvm::isSpace(c); }

static bool hasControl(StringRef bytes) {
  return llvm::any_of(bytes.take_front(headBytes), isControl);
}

/// Whether there is a control character where MLIR allows none: outside
/// comments and strings. The tags of a binary message are such characters.
static bool hasStrayControl(StringRef bytes) {
  bytes = bytes.take_front(headBytes);
  bool inString = false, inComment = false;
  for (size_t i = 0; i < bytes.size(); ++i) {
    char c = bytes[i];
    if (c == '\n')
      inString = inComment = false;
    else if (inComment)
      continue;
    else if (c == '"')
      inString = !inString;
    else if (inString)
      i += c == '\\';
    else if (isControl(c))
      return true;
    else
      inComment = bytes.substr(i).starts_with("//");
  }
  return false;
}

/// Whether `bytes` starts with a number or a message in one of fields 1 to 7.
static bool startsWithTag(StringRef bytes) {
  unsigned char tag = bytes.empty() ? 0 : bytes.front();
  return tag >= 8 && tag < 64 && (tag % 8 == 0 || tag % 8 == 2);
}

/// For a file that is known or named to be a message. One of empty fields has
/// no control character but zero.
static bool isBinaryMessage(StringRef bytes) {
  return hasControl(bytes) ||
         (startsWithTag(bytes) && bytes.take_front(headBytes).contains('\0'));
}

/// MLIR cannot start with a bare word and a colon or bracket, `module` aside.
static bool isProtoText(StringRef text, bool isNamedSo) {
  if (isNamedSo &&
      llvm::hasUTF16ByteOrderMark(llvm::ArrayRef(text.data(), text.size())))
    return true;
  text.consume_front(utf8ByteOrderMark);
  TextLexer lexer(text);
  if (lexer.atEnd())
    // MLIR's aliases look like comments, but have no space after the `#`.
    return isNamedSo && text.ltrim().starts_with("# ");
  StringRef name = lexer.takeName();
  if (name.empty() || !(lexer.isAt(':') || lexer.isAtBracket()))
    return false;
  return isNamedSo ? name != "module"
                   : llvm::is_contained(llvm::split(topLevelFields, ' '), name);
}

StringRef mlir::endian::nameForeignFile(llvm::MemoryBufferRef file) {
  StringRef bytes = file.getBuffer();
  if (bytes.starts_with("\x93NUMPY"))
    return "a NumPy array (.npy)";
  if (bytes.starts_with("PK\3\4"))
    return "a ZIP archive, such as NumPy's .npz or a checkpoint of Keras or "
           "PyTorch";
  if (bytes.starts_with("\x89HDF\r\n"))
    return "an HDF5 file, such as a checkpoint of Keras";
  // An index ends as a LevelDB table does. The data has no marker at all, and
  // TensorFlow itself finds it by this name.
  StringRef suffix = llvm::sys::path::extension(file.getBufferIdentifier());
  if (bytes.ends_with("\x57\xFB\x80\x8B\x24\x75\x47\xDB") ||
      (suffix.starts_with(".data-") && suffix.contains("-of-")))
    return "a TensorFlow checkpoint";
  return "";
}

FileSyntax mlir::endian::sniff(llvm::MemoryBufferRef file) {
  StringRef bytes = file.getBuffer(), name = file.getBufferIdentifier();
  // The identifier follows a 32-bit offset, which is small.
  if (bytes.substr(3).starts_with(StringRef("\0TFL3", 5)))
    return FileSyntax::TFLite;
  if (!nameForeignFile(file).empty())
    return FileSyntax::Foreign;
  // A name lowers the bar, but does not tell text from binary.
  bool isNamedSo = name.ends_with(".pbtxt") || name.ends_with(".pb") ||
                   name.ends_with(".meta");
  if (isProtoText(bytes, isNamedSo && !hasControl(bytes)))
    return FileSyntax::ProtoText;
  if (startsWithTag(bytes) &&
      (isNamedSo ? isBinaryMessage(bytes) : hasStrayControl(bytes)))
    return FileSyntax::ProtoBinary;
  return FileSyntax::Other;
}

FileSyntax mlir::endian::sniffNonMLIR(llvm::MemoryBufferRef file) {
  if (FileSyntax syntax = sniff(file); syntax != FileSyntax::Other)
    return syntax;
  return isBinaryMessage(file.getBuffer()) ? FileSyntax::ProtoBinary
                                           : FileSyntax::ProtoText;
}
