//===- ProtoFile.cpp - A parsed message and its places in a file ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/TensorFlow/ProtoFile.h"

#include "Formats/Foreign.h"
#include "Formats/Protobuf/Lexer.h"
#include "Formats/Sniff.h"
#include "Formats/TensorFlow/Graph.pb.h"
#include "Formats/TensorFlow/ProtoKind.h"
#include "Formats/TensorFlow/ProtoParser.h"

using namespace mlir;
using namespace mlir::endian;

static gpb::ArenaOptions getArenaOptions() {
  gpb::ArenaOptions options;
  options.max_block_size = 1 << 20;
  return options;
}

ProtoFile::ProtoFile(llvm::MemoryBufferRef file, MLIRContext *context,
                     size_t chunkOffset)
    : buffer(file), origin(file.getBufferStart() - chunkOffset),
      name(StringAttr::get(context, file.getBufferIdentifier())),
      body(file.getBuffer()),
      encoding(sniffNonMLIR(file) == FileSyntax::ProtoText
                   ? ProtoEncoding::Text
                   : ProtoEncoding::Binary),
      arena(getArenaOptions()), counted(origin), lineStart(origin) {
  if (encoding == ProtoEncoding::Text)
    body.consume_front(utf8ByteOrderMark);
}

LogicalResult ProtoFile::parse(FileKind kind) {
  auto emit = [&](const char *position, DiagnosticSeverity severity) {
    return diagnose(position, severity);
  };
  root = getPrototype(kind, encoding, body).New(&arena);
  return failure(
      failed(refuseForeignFile(buffer, getContext())) ||
      failed(checkOutline(*root->GetDescriptor(), encoding, body, emit)) ||
      failed(parseProto(body, encoding, *root, emit)) ||
      (kind == FileKind::Auto && encoding == ProtoEncoding::Binary &&
       failed(checkGuess(*root, emit))));
}

SmallVector<SourceField, 0> ProtoFile::findFields(StringRef message,
                                                  const gpb::Descriptor *type,
                                                  int number) const {
  SmallVector<SourceField, 0> fields;
  scanFields(encoding, message, type, [&](const SourceField &field) {
    if (field.is(number))
      fields.push_back(field);
    return true;
  });
  return fields;
}

// SourceMgr would take quadratic time on a file that is one long line.
Location ProtoFile::getLoc(const char *position) {
  if (!position || encoding == ProtoEncoding::Binary)
    return FileLineColLoc::get(name, 0, 0);
  if (position < counted) {
    counted = lineStart = origin;
    line = 1;
  }
  while (const void *end = std::memchr(counted, '\n', position - counted)) {
    counted = lineStart = static_cast<const char *>(end) + 1;
    ++line;
  }
  counted = position;
  return FileLineColLoc::get(name, line, position - lineStart + 1);
}

void ProtoFile::parseField(StringRef message, int number,
                           gpb::Message &result) const {
  auto fields = findFields(message, result.GetDescriptor(), number);
  if (!fields.empty())
    (void)parseProto(
        fields.back().whole, encoding, result,
        [](const char *, DiagnosticSeverity) { return InFlightDiagnostic(); });
}

/// Gives the name of a NodeDef or an OpDef, even one that did not parse.
static std::string describe(const ProtoFile &file, StringRef noun,
                            StringRef message) {
  static_assert(+tf::NodeDef::kNameFieldNumber == +tf::OpDef::kNameFieldNumber);
  auto node =
      file.parseField<tf::NodeDef>(message, tf::NodeDef::kNameFieldNumber);
  return node.name().empty() ? "" : (noun + " '" + node.name() + "': ").str();
}

std::string ProtoFile::describeOwners(const char *position) const {
  std::string owners;
  StringRef message = body;
  const gpb::Descriptor *type = root->GetDescriptor();
  // The deepest way to a node is through a meta graph and a function.
  for (int depth = 0; depth < 5 && type && type != tf::NodeDef::descriptor();
       ++depth) {
    if (type == tf::FunctionDef::descriptor())
      for (const SourceField &signature :
           findFields(message, type, tf::FunctionDef::kSignatureFieldNumber))
        owners = describe(*this, "function", signature.value);
    scanFields(encoding, message, std::exchange(type, nullptr),
               [&](const SourceField &field) {
                 if (position >= field.whole.end())
                   return true;
                 if (position >= field.whole.begin()) {
                   type = field.getMessageType();
                   message = field.value;
                 }
                 return false;
               });
  }
  if (type == tf::NodeDef::descriptor())
    owners += describe(*this, "node", message);
  return owners;
}

InFlightDiagnostic ProtoFile::report(Location loc,
                                     DiagnosticSeverity severity) {
  constexpr size_t maxQuotedBytes = 300;
  DiagnosticEngine &engine = getContext()->getDiagEngine();
  auto place = dyn_cast<FileLineColLoc>(loc);
  if (!place || place.getLine() == 0)
    return engine.emit(loc, severity);
  if (isLongLine.empty()) {
    isLongLine.push_back(false);
    StringRef lines(origin, body.end() - origin);
    for (StringRef text : llvm::split(lines, '\n'))
      isLongLine.push_back(text.size() > maxQuotedBytes);
  }
  if (!isLongLine[place.getLine()])
    return engine.emit(loc, severity);
  return engine.emit(FileLineColLoc::get(name, place.getLine(), 0), severity)
         << "at column " << place.getColumn() << ": ";
}

InFlightDiagnostic ProtoFile::diagnose(const char *position,
                                       DiagnosticSeverity severity) {
  InFlightDiagnostic diagnostic = severity == DiagnosticSeverity::Error
                                      ? emitError(getLoc(position))
                                      : report(getLoc(position), severity);
  if (!position)
    return diagnostic;
  if (encoding == ProtoEncoding::Binary)
    diagnostic << "at byte " << position - body.data() << ": ";
  // The search is linear, and there is one error but may be many warnings.
  if (severity == DiagnosticSeverity::Error)
    diagnostic << describeOwners(position);
  return diagnostic;
}

/// A field, and which of its occurrences.
using Step = std::pair<const gpb::FieldDescriptor *, int>;

/// Appends the steps from `message` to `target`, the last one first.
static bool findPath(const gpb::Message &message, const gpb::Message &target,
                     SmallVectorImpl<Step> &path) {
  if (&message == &target)
    return true;
  const gpb::Reflection *reflection = message.GetReflection();
  std::vector<const gpb::FieldDescriptor *> fields;
  reflection->ListFields(message, &fields);
  for (const gpb::FieldDescriptor *field : fields) {
    if (!field->message_type())
      continue;
    bool isRepeated = field->is_repeated();
    int count = isRepeated ? reflection->FieldSize(message, field) : 1;
    for (int i = 0; i < count; ++i) {
      if (findPath(isRepeated
                       ? reflection->GetRepeatedMessage(message, field, i)
                       : reflection->GetMessage(message, field),
                   target, path)) {
        path.emplace_back(field, i);
        return true;
      }
    }
  }
  return false;
}

const char *ProtoFile::findPosition(const gpb::Message &message,
                                    int number) const {
  SmallVector<Step> path;
  if (const auto *field = message.GetDescriptor()->FindFieldByNumber(number))
    path.emplace_back(field, 0);
  if (!findPath(*root, message, path))
    return nullptr;
  StringRef current = body;
  const char *position = encoding == ProtoEncoding::Text
                             ? TextLexer(body).getRest().data()
                             : body.data();
  for (auto [field, index] : llvm::reverse(path)) {
    auto found = findFields(current, field->containing_type(), field->number());
    if (static_cast<size_t>(index) >= found.size())
      break;
    position = found[index].whole.data();
    current = found[index].value;
  }
  return position;
}
