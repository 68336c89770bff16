//===- ProtoParser.cpp - Runs libprotobuf's parsers, with positions -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A good text is read without its outline, which is searched only for the cause
// of a failure. A binary file's is always checked, because libprotobuf accepts
// nearly any message as any other.
//
//===----------------------------------------------------------------------===//

#include "Formats/TensorFlow/ProtoParser.h"

#include "Formats/Protobuf/FirstError.h"
#include "Formats/Protobuf/Lexer.h"
#include "Formats/Protobuf/PlainText.h"
#include "Formats/TensorFlow/Graph.pb.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ConvertUTF.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

using namespace mlir;
using namespace mlir::endian;

static constexpr DiagnosticSeverity error = DiagnosticSeverity::Error;

static size_t getOffset(const FirstError &first, StringRef text) {
  size_t offset = 0;
  for (int i = 0; i < first.line; ++i)
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  for (int i = 0; i < first.column && offset < text.size(); ++offset)
    i += text[offset] == '\t' ? 8 - i % 8 : 1;
  return offset;
}

/// In the style of MLIR's messages.
static std::string getMessage(const FirstError &first) {
  std::string text = StringRef(first.message).rtrim('.').take_front(200).str();
  if (!text.empty())
    text.front() = llvm::toLower(text.front());
  return text;
}

namespace {
/// Finds what the schema lacks, and blanks it out in a copy of the text, which
/// keeps every position. libprotobuf's own leniency cannot tell a typo in a
/// tensor from a new field elsewhere.
class UnknownFieldFilter {
public:
  UnknownFieldFilter(StringRef text, DiagnoseFn diagnose)
      : text(text), diagnose(diagnose) {}

  LogicalResult filter(StringRef body, const gpb::Descriptor *type,
                       bool inTensor, int depth);

  /// Empty if nothing was blanked out.
  std::string filtered;

private:
  LogicalResult filterField(const SourceField &field,
                            const gpb::Descriptor *type, bool inTensor,
                            int depth);
  void skip(const SourceField &field, const Twine &what);

  StringRef text;
  DiagnoseFn diagnose;
  llvm::StringSet<> reported;
};
} // namespace

LogicalResult UnknownFieldFilter::filter(StringRef body,
                                         const gpb::Descriptor *type,
                                         bool inTensor, int depth) {
  inTensor |= type == tf::TensorProto::descriptor();
  LogicalResult result = success();
  if (depth < maxNesting)
    scanTextFields(body, type, [&](const SourceField &field) {
      return succeeded(result = filterField(field, type, inTensor, depth));
    });
  return result;
}

LogicalResult UnknownFieldFilter::filterField(const SourceField &field,
                                              const gpb::Descriptor *type,
                                              bool inTensor, int depth) {
  if (const gpb::Descriptor *nested = field.getMessageType())
    return filter(field.value, nested, inTensor, depth + 1);

  if (!field.descriptor) {
    std::string what =
        ("unknown field '" + field.label + "' in " + type->name()).str();
    if (inTensor)
      return diagnose(field.label.data(), error)
             << what << "; skipping it could change the tensor's values";
    // Blanking out an unclosed field would hide that the file is cut short.
    if (field.isCutShort)
      return diagnose(field.label.data(), error)
             << what << " has no closing bracket";
    skip(field, what);
    return success();
  }

  const gpb::EnumDescriptor *names = field.descriptor->enum_type();
  if (!names || !field.isWellTyped || !llvm::isAlpha(field.value.front()) ||
      names->FindValueByName(field.value.str()))
    return success();
  if (names == tf::DataType_descriptor())
    return diagnose(field.value.data(), error)
           << "unknown dtype '" << field.value
           << "'; expected a name such as DT_FLOAT";
  skip(field, "unknown " + Twine(names->name()) + " '" + field.value + "'");
  return success();
}

void UnknownFieldFilter::skip(const SourceField &field, const Twine &what) {
  if (reported.insert(what.str()).second)
    diagnose(field.label.data(), DiagnosticSeverity::Warning)
        << what << " is skipped";
  if (filtered.empty())
    filtered = text.str();
  for (char &c : MutableArrayRef(&filtered[field.whole.data() - text.data()],
                                 field.whole.size()))
    if (c != '\n')
      c = ' ';
}

static bool tryParseText(StringRef text, gpb::Message &message,
                         FirstError &firstError) {
  message.Clear();
  if (tryParsePlainText(text, message))
    return true;
  gpb::TextFormat::Parser parser;
  parser.RecordErrorsTo(&firstError);
  parser.SetRecursionLimit(maxNesting);
  gpb::io::ArrayInputStream stream(text.data(), text.size());
  return parser.Parse(&stream, &message);
}

static LogicalResult parseText(StringRef text, gpb::Message &message,
                               DiagnoseFn diagnose) {
  if (llvm::hasUTF16ByteOrderMark(ArrayRef(text.data(), text.size())))
    return diagnose(nullptr, error) << "the file is UTF-16; save it as UTF-8";
  // libprotobuf would take the rest of such a file for a part of the comment.
  const char *endless = nullptr;
  if (!text.contains('\n') && text.contains('\r'))
    forEachGap(text, [&](StringRef gap) {
      StringRef comment = gap.substr(gap.find('#')).rtrim('\r');
      if (comment.contains('\r'))
        endless = comment.data();
    });
  if (endless)
    return diagnose(endless, error) << "a lone CR does not end this comment; "
                                       "save the file with LF or CRLF";
  FirstError firstError;
  if (tryParseText(text, message, firstError))
    return success();

  UnknownFieldFilter unknown(text, diagnose);
  StringRef parsed = text;
  // After any other error the outline may be wrong, and would mislead.
  if (StringRef(firstError.message).contains("has no field named") ||
      StringRef(firstError.message).starts_with("Unknown enumeration") ||
      StringRef(firstError.message).starts_with("Extension") ||
      text.substr(getOffset(firstError, text)).starts_with("/")) {
    if (failed(unknown.filter(text, message.GetDescriptor(),
                              /*inTensor=*/false, /*depth=*/0)))
      return failure();
  }
  if (!unknown.filtered.empty()) {
    parsed = unknown.filtered;
    firstError.message.clear();
    if (tryParseText(parsed, message, firstError))
      return success();
  }
  size_t offset = getOffset(firstError, parsed);
  if (offset == text.size())
    return diagnose(text.end(), error)
           << "the file ends in the middle of a message";
  return diagnose(text.data() + offset, error) << getMessage(firstError);
}

InFlightDiagnostic endian::reportMisfit(const gpb::Descriptor &type,
                                        const char *position,
                                        DiagnoseFn diagnose) {
  return diagnose(position, error)
         << "this is not a TensorFlow " << StringRef(type.name()) << ": ";
}

namespace {
/// Reports the innermost place at which a binary message is malformed or does
/// not fit the schema.
struct BinaryChecker {
  LogicalResult check(StringRef body, const gpb::Descriptor *type,
                      bool inTensor, int depth);
  LogicalResult checkField(const SourceField &field,
                           const gpb::Descriptor *type, bool inTensor,
                           int depth);

  const gpb::Descriptor &root;
  DiagnoseFn diagnose;
  DenseSet<std::pair<const gpb::Descriptor *, uint64_t>> reported = {};
};
} // namespace

LogicalResult BinaryChecker::check(StringRef body, const gpb::Descriptor *type,
                                   bool inTensor, int depth) {
  if (depth > maxNesting)
    return diagnose(body.data(), error)
           << "messages are nested more than " << maxNesting << " deep";
  inTensor |= type == tf::TensorProto::descriptor();
  LogicalResult result = success();
  StringRef rest = scanBinaryFields(body, type, [&](const SourceField &field) {
    return succeeded(result = checkField(field, type, inTensor, depth));
  });
  if (failed(result) || rest.empty())
    return result;
  return diagnose(rest.data(), error)
         << "expected a field of " << StringRef(type->name());
}

LogicalResult BinaryChecker::checkField(const SourceField &field,
                                        const gpb::Descriptor *type,
                                        bool inTensor, int depth) {
  const char *position = field.whole.data();
  StringRef typeName = type->name();
  if (field.isCutShort)
    return diagnose(position, error)
           << "this field of " << typeName << " is cut short after "
           << field.value.size() << " bytes";
  if (const gpb::Descriptor *nested = field.getMessageType())
    return check(field.value, nested, inTensor, depth + 1);
  if (field.isWellTyped)
    return success();
  if (field.descriptor)
    return reportMisfit(root, position, diagnose)
           << "field '" << StringRef(field.descriptor->name()) << "' of "
           << typeName << " has the wrong wire type";
  uint64_t number = field.getTag() >> 3;
  if (inTensor)
    return reportMisfit(root, position, diagnose)
           << "unknown field " << number << " in " << typeName
           << "; skipping it could change the tensor's values";
  // Damage can make each byte of a file a new field.
  constexpr size_t maxWarnings = 100;
  if (reported.size() < maxWarnings && reported.insert({type, number}).second)
    diagnose(position, DiagnosticSeverity::Warning)
        << "unknown field " << number << " in " << typeName
        << " is not interpreted";
  return success();
}

LogicalResult endian::parseProto(StringRef body, ProtoEncoding encoding,
                                 gpb::Message &message, DiagnoseFn diagnose) {
  if (body.size() > INT_MAX)
    return diagnose(nullptr, error)
           << "the file has " << body.size()
           << " bytes, but a protocol buffer must be under 2 GiB";
  if (encoding == ProtoEncoding::Text)
    return parseText(body, message, diagnose);
  const gpb::Descriptor *type = message.GetDescriptor();
  if (failed(BinaryChecker{*type, diagnose}.check(body, type,
                                                  /*inTensor=*/false,
                                                  /*depth=*/0)))
    return failure();
  if (message.ParseFromArray(body.data(), body.size()))
    return success();
  return diagnose(body.data(), error)
         << "malformed binary " << StringRef(type->name());
}
