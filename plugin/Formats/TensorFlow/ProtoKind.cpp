//===- ProtoKind.cpp - Tells which message a file holds -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/TensorFlow/ProtoKind.h"

#include "Formats/Protobuf/Lexer.h"
#include "Formats/TensorFlow/DataTypes.h"
#include "Formats/TensorFlow/ProtoFile.h"
#include "Formats/TensorFlow/SavedModel.pb.h"

#include "llvm/Support/ConvertUTF.h"

using namespace mlir;
using namespace mlir::endian;

/// The schema has `bytes` for names too, and a name reads as text.
static bool isImplausibleName(const SourceField &field) {
  static constexpr StringLiteral names[] = {
      "name", "op",   "input", "device",       "key", "meta_graph_version",
      "tags", "type", "files", "function_name"};
  return field.descriptor->type() == gpb::FieldDescriptor::TYPE_BYTES &&
         llvm::is_contained(names, StringRef(field.descriptor->name())) &&
         llvm::any_of(field.value.take_front(64),
                      [](unsigned char c) { return c < ' '; });
}

/// Counts for and against `body` being a binary `type`. The field numbers of
/// the four kinds overlap, so this looks some levels down.
static int scoreBinary(StringRef body, const gpb::Descriptor *type, int depth,
                       bool isCutShort) {
  constexpr int maxDepth = 5, maxFields = 8, misfit = -4;
  int score = 0, numFields = 0;
  bool stopped = false;
  StringRef rest = scanBinaryFields(body, type, [&](const SourceField &field) {
    if (!field.descriptor)
      score -= 1;
    else if (!field.isWellTyped || isImplausibleName(field) ||
             (field.isCutShort && !isCutShort))
      score += misfit;
    else if (field.getMessageType() && depth < maxDepth)
      score += 1 + scoreBinary(field.value, field.getMessageType(), depth + 1,
                               field.isCutShort);
    else
      score += 1;
    stopped = ++numFields == maxFields;
    return !stopped;
  });
  return rest.empty() || stopped || isCutShort ? score : score + misfit;
}

/// No two kinds share the name of a field, so the earliest known one decides.
static int scoreText(StringRef body, const gpb::Descriptor *type) {
  constexpr int maxFields = 64;
  int score = maxFields;
  bool found = false;
  // The names are enough, and a value may be most of the file.
  scanTextFields(body.take_front(1 << 16), type, [&](const SourceField &field) {
    found = field.descriptor;
    return !found && --score > 0;
  });
  return found ? score : 0;
}

const gpb::Message &endian::getPrototype(FileKind kind, ProtoEncoding encoding,
                                         StringRef body) {
  // In a tie, the earlier one wins.
  const std::pair<FileKind, const gpb::Message *> candidates[] = {
      {FileKind::GraphDef, &tf::GraphDef::default_instance()},
      {FileKind::TensorProto, &tf::TensorProto::default_instance()},
      {FileKind::MetaGraphDef, &tf::MetaGraphDef::default_instance()},
      {FileKind::SavedModel, &tf::SavedModel::default_instance()}};
  if (encoding == ProtoEncoding::Text)
    body = TextLexer(body).getRest();
  const gpb::Message *best = nullptr;
  int bestScore = 0;
  for (auto [candidateKind, message] : candidates) {
    if (kind == candidateKind)
      return *message;
    const gpb::Descriptor *type = message->GetDescriptor();
    int score = encoding == ProtoEncoding::Text
                    ? scoreText(body, type)
                    : scoreBinary(body, type, /*depth=*/0, /*isCutShort=*/true);
    if (!best || score > bestScore)
      std::tie(best, bestScore) = std::pair(message, score);
  }
  return *best;
}

LogicalResult endian::checkOutline(const gpb::Descriptor &type,
                                   ProtoEncoding encoding, StringRef body,
                                   DiagnoseFn diagnose) {
  // The parser has more to say about these.
  if (&type == tf::TensorProto::descriptor() ||
      llvm::hasUTF16ByteOrderMark(ArrayRef(body.data(), body.size())))
    return success();
  const char *stranger = nullptr;
  if (TextLexer lexer(body);
      encoding == ProtoEncoding::Text && !lexer.atEnd()) {
    StringRef name = lexer.takeToken();
    const gpb::FieldDescriptor *first = type.FindFieldByName(name.str());
    if (first && first->message_type())
      return success();
    stranger = first ? nullptr : name.data();
  }
  bool hasPart = false;
  scanFields(encoding, body, &type, [&](const SourceField &field) {
    if (!field.descriptor && !stranger)
      stranger = field.label.data();
    hasPart = field.getMessageType();
    return !hasPart;
  });
  if (hasPart || !stranger)
    return success();
  return reportMisfit(type, stranger, diagnose)
         << "this field is unknown, and no known one holds a message";
}

LogicalResult endian::checkGuess(const gpb::Message &message,
                                 DiagnoseFn diagnose) {
  const gpb::Descriptor &type = *message.GetDescriptor();
  if (const auto *graph = getAs<tf::GraphDef>(message);
      graph && graph->node_size() &&
      llvm::all_of(graph->node(), [](const tf::NodeDef &node) {
        return node.op().empty() && node.attr().empty();
      }))
    return reportMisfit(type, nullptr, diagnose) << "no node has an op";

  const auto *tensor = getAs<tf::TensorProto>(message);
  if (!tensor || !tensor->tensor_content().empty())
    return success();
  std::vector<const gpb::FieldDescriptor *> fields;
  message.GetReflection()->ListFields(message, &fields);
  if (fields.empty() ||
      fields.back()->number() < tensor->kTensorContentFieldNumber ||
      llvm::is_contained(
          fields, type.FindFieldByNumber(getValueField(tensor->dtype()))))
    return success();
  return reportMisfit(type, nullptr, diagnose)
         << "its only values, in " << StringRef(fields.back()->name())
         << ", are not of its dtype";
}
