//===- LargeText.cpp - Parses a large text in pieces ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libprotobuf's text parser is most of an import's time, and holds three copies
// of a literal. So threads share the nodes of a graph, and a long literal is
// shown to the parser as adjacent short ones.
//
//===----------------------------------------------------------------------===//

#include "Formats/LargeText.h"

#include "Formats/Graph.pb.h"

#include "llvm/Support/Threading.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

#include <deque>
#include <future>

using namespace mlir;
using namespace mlir::endian;

/// Less text than this is not worth a thread or a cut.
static constexpr size_t pieceBytes = 1 << 18;

/// The first escape in `literal` that is `pieceBytes` or more from its start.
static size_t findCut(StringRef literal) {
  size_t cut = pieceBytes;
  // A `\u` may be the second half of a surrogate pair.
  while ((cut = literal.find('\\', cut + 1)) != StringRef::npos &&
         (literal[cut - 1] == '\\' || literal.substr(cut).starts_with("\\u")))
    ;
  return cut;
}

namespace {
struct IgnoreErrors : pb::io::ErrorCollector {
  void AddError(int, int, const std::string &) override {}
};
} // namespace

static bool parsePart(StringRef text, pb::Message *message) {
  std::deque<pb::io::ArrayInputStream> pieces;
  std::vector<pb::io::ZeroCopyInputStream *> streams;
  auto add = [&](const char *begin, const char *end) {
    streams.push_back(&pieces.emplace_back(begin, end - begin));
  };
  const char *added = text.begin();
  scanTextTokens(text, [&](StringRef token) {
    if (token.starts_with("#"))
      return;
    StringRef quotes = token.starts_with("'") ? "''" : "\"\"";
    for (size_t cut; (cut = findCut(token)) != StringRef::npos;) {
      token = token.drop_front(cut);
      add(std::exchange(added, token.begin()), token.begin());
      add(quotes.begin(), quotes.end());
    }
  });
  add(added, text.end());

  pb::io::ConcatenatingInputStream stream(streams.data(), streams.size());
  IgnoreErrors errors;
  pb::TextFormat::Parser parser;
  parser.RecordErrorsTo(&errors);
  parser.SetRecursionLimit(maxNesting);
  return parser.Parse(&stream, message);
}

/// Cuts `text` between fields into about one part for each thread.
static SmallVector<StringRef> splitGraph(StringRef text) {
  size_t size = std::max<size_t>(
      pieceBytes,
      text.size() / llvm::hardware_concurrency().compute_thread_count());
  SmallVector<StringRef> parts = {text};
  scanTextFields(text, tf::GraphDef::descriptor(),
                 [&](const SourceField &field) {
                   StringRef last = parts.back();
                   size_t offset = field.label.data() - last.data();
                   if (offset >= size) {
                     parts.back() = last.take_front(offset);
                     parts.push_back(last.drop_front(offset));
                   }
                   return parts.back().size() > size;
                 });
  return parts;
}

/// Fails where one text would have given a singular field twice.
static bool append(tf::GraphDef &part, tf::GraphDef &graph) {
  std::vector<tf::NodeDef *> nodes(part.node_size());
  part.mutable_node()->UnsafeArenaExtractSubrange(0, nodes.size(),
                                                  nodes.data());
  for (tf::NodeDef *node : nodes)
    graph.mutable_node()->UnsafeArenaAddAllocated(node);
  std::vector<const pb::FieldDescriptor *> fields;
  part.GetReflection()->ListFields(part, &fields);
  if (llvm::any_of(fields, [&](const pb::FieldDescriptor *field) {
        return graph.GetReflection()->HasField(graph, field);
      }))
    return false;
  graph.GetReflection()->SwapFields(&graph, &part, fields);
  return true;
}

bool endian::tryParseLargeText(StringRef text, pb::Message &message) {
  if (text.size() < 2 * pieceBytes || !message.GetArena())
    return false;
  if (message.GetDescriptor() != tf::GraphDef::descriptor())
    return parsePart(text, &message);

  SmallVector<StringRef> parts = splitGraph(text);
  SmallVector<std::pair<tf::GraphDef *, std::future<bool>>, 0> others;
  for (StringRef part : llvm::drop_begin(parts)) {
    auto *graph = pb::Arena::CreateMessage<tf::GraphDef>(message.GetArena());
    // The default policy runs it here where no thread can be started.
    others.emplace_back(graph, std::async(parsePart, part, graph));
  }
  bool succeeded = parsePart(parts.front(), &message);
  for (auto &[graph, result] : others)
    succeeded = result.get() && succeeded &&
                append(*graph, static_cast<tf::GraphDef &>(message));
  return succeeded;
}
