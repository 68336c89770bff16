//===- NodeImporter.h - Nodes and edges as operations -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_NODEIMPORTER_H
#define ENDIAN_FORMATS_TENSORFLOW_NODEIMPORTER_H

#include "Formats/TensorFlow/AttrImporter.h"

#include "llvm/ADT/StringMap.h"

#include <map>

namespace mlir::endian {

/// Fills one block. Edges may point forward and form cycles, and only the edges
/// tell how many results a node has. So all nodes are declared, then all edges
/// are counted, and only then are operations built and connected.
class NodeImporter {
public:
  /// `signature` is that of the function whose body `block` is, or null.
  NodeImporter(ProtoFile &file, AttrImporter &attrs, ExpansionBudget &budget,
               Block &block, const tf::OpDef *signature, Location loc);

  /// `sources` has the spelling of each node. The `results` are further edges,
  /// which `getValue` resolves afterwards.
  LogicalResult import(const gpb::RepeatedPtrField<tf::NodeDef> &defs,
                       ArrayRef<SourceField> sources,
                       ArrayRef<std::string> results = {});

  /// The value that `input` names. `user` and `loc` serve a warning.
  Value getValue(StringRef input, const Twine &user, Location loc);

private:
  /// Results that edges name alike, apart from an index.
  struct Output {
    uint64_t count = 0;
    unsigned firstResult = 0;
    bool isIndexed = true;
  };
  struct Node {
    const tf::NodeDef *def;
    std::map<StringRef, Output> outputs;
    bool hasControlUsers = false;
    Operation *op = nullptr;
  };
  struct Edge {
    /// Null if the edge comes from no node.
    Node *node = nullptr;
    bool isControl = false;
    /// What stands between the node's name and the index.
    StringRef output;
    std::optional<uint64_t> index;
  };

  Edge parseEdge(StringRef input);
  LogicalResult countEdge(StringRef input, const gpb::Message &user);
  void build(Node &node, Location loc);
  void addResults(Node &node, OperationState &state);

  ProtoFile &file;
  AttrImporter &attrs;
  ExpansionBudget &budget;
  Block &block;
  const tf::OpDef *signature;
  OpBuilder builder;
  Type controlType, unknownType;
  std::vector<Node> nodes;
  DenseMap<StringRef, Node *> nodesByName;
  DenseMap<StringRef, Value> arguments;
  llvm::StringMap<Value> otherInputs;
};

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_NODEIMPORTER_H
