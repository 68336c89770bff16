//===- ProtoOrder.cpp - Checks a graph's byte order -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// TensorFlow swaps the Const nodes of the graph, those of its functions, both
// or neither, and never another tensor. So the three parts are judged apart.
//
//===----------------------------------------------------------------------===//

#include "Formats/TensorFlow/ProtoOrder.h"

#include "Formats/OrderClues.h"
#include "Formats/TensorFlow/AttrImporter.h"
#include "Formats/TensorFlow/DataTypes.h"
#include "Formats/TensorFlow/SavedModel.pb.h"

using namespace mlir;
using namespace mlir::endian;
using llvm::endianness;

using NodeDefs = gpb::RepeatedPtrField<tf::NodeDef>;

static const tf::TensorProto *getConstValue(const tf::NodeDef &node) {
  const tf::AttrValue *value = StringRef(node.op()) == "Const"
                                   ? findAttr(node.attr(), "value")
                                   : nullptr;
  return value && value->has_tensor() ? &value->tensor() : nullptr;
}

/// Of a node that has one result. It is 0 if the node does not state its shape.
static uint64_t countStatedElements(const tf::NodeDef *node) {
  if (!node)
    return 0;
  const tf::TensorShapeProto *shape = nullptr;
  if (const tf::TensorProto *value = getConstValue(*node))
    shape = &value->tensor_shape();
  else if (const auto *shapes = findAttr(node->attr(), "_output_shapes");
           shapes && shapes->list().shape_size() == 1)
    shape = &shapes->list().shape(0);
  else if (const auto *own = findAttr(node->attr(), "shape");
           own && StringRef(node->op()).starts_with("Placeholder"))
    shape = &own->shape();
  // Old graphs write an unknown shape as that of a scalar.
  constexpr int maxRank = 254;
  if (!shape || shape->dim().empty() || shape->dim_size() > maxRank)
    return 0;
  SmallVector<int64_t> sizes;
  for (const tf::Dim &dim : shape->dim())
    sizes.push_back(dim.size());
  return countElements(sizes).value_or(0);
}

namespace {
/// The byte order of each part of a file.
struct PartOrders {
  endianness graph = endianness::little, functions = endianness::little,
             others = endianness::little;
};

/// The clues in each part of a file.
class ProtoClues {
public:
  explicit ProtoClues(const ProtoFile &file);

  /// The first part that contradicts `orders`, and the order assumed for it.
  std::optional<std::pair<const OrderClues *, endianness>>
  findContradiction(PartOrders orders) const;
  /// The tensors that seem big-endian, if any do. A part that gives no clue is
  /// taken to be as `usual`.
  std::optional<SwappedTensors> guessBigTensors(SwappedTensors usual) const;

private:
  OrderClues::Constant getConstant(StringRef name,
                                   const tf::TensorProto &tensor) const {
    return {&tensor, name, tensor.tensor_content(),
            importDataType(getStorageDataType(tensor.dtype()), context)};
  }
  void addGraph(const tf::GraphDef &graphDef);
  void addNodes(const NodeDefs &nodes, OrderClues &constants);
  void addOperands(const NodeDefs &nodes, OrderClues &constants);

  MLIRContext *context;
  OrderClues graph, functions, others;
};
} // namespace

static PartOrders getOrders(std::optional<SwappedTensors> bigTensors) {
  PartOrders orders;
  if (bigTensors)
    orders.others = endianness::big;
  if (bigTensors == SwappedTensors::All || bigTensors == SwappedTensors::Graph)
    orders.graph = endianness::big;
  if (bigTensors == SwappedTensors::All ||
      bigTensors == SwappedTensors::Functions)
    orders.functions = endianness::big;
  return orders;
}

void ProtoClues::addOperands(const NodeDefs &nodes, OrderClues &constants) {
  DenseMap<StringRef, const tf::NodeDef *> byName(nodes.size());
  for (const tf::NodeDef &node : nodes)
    byName.try_emplace(node.name(), &node);

  for (const tf::NodeDef &node : nodes) {
    auto getInput = [&](int position) -> const tf::NodeDef * {
      int count = node.input_size();
      while (count && StringRef(node.input(count - 1)).starts_with("^"))
        --count;
      position += position < 0 ? count : 0;
      if (position < 0 || position >= count)
        return nullptr;
      return byName.lookup(StringRef(node.input(position)).split(':').first);
    };
    for (IntegerOperand operand : getIntegerOperands(node.op())) {
      const tf::NodeDef *input = getInput(operand.position);
      if (const auto *value = input ? getConstValue(*input) : nullptr)
        constants.addOperand(
            getConstant(input->name(), *value), node.op(), operand.role,
            countStatedElements(operand.role == IntegerOperand::Size
                                    ? &node
                                    : getInput(operand.getData())));
    }
  }
}

void ProtoClues::addNodes(const NodeDefs &nodes, OrderClues &constants) {
  bool hasRawIntegers = false;
  for (const tf::NodeDef &node : nodes) {
    const tf::TensorProto *constValue = getConstValue(node);
    auto add = [&](const tf::TensorProto &tensor) {
      if (tensor.tensor_content().empty())
        return;
      OrderClues &part = &tensor == constValue ? constants : others;
      part.addNumbers(getConstant(node.name(), tensor));
      hasRawIntegers |=
          tensor.dtype() == tf::DT_INT32 || tensor.dtype() == tf::DT_INT64;
    };
    for (const tf::AttrEntry &entry : node.attr()) {
      add(entry.value().tensor());
      llvm::for_each(entry.value().list().tensor(), add);
    }
  }
  if (hasRawIntegers)
    addOperands(nodes, constants);
}

void ProtoClues::addGraph(const tf::GraphDef &graphDef) {
  addNodes(graphDef.node(), graph);
  for (const tf::FunctionDef &function : graphDef.library().function())
    addNodes(function.node_def(), functions);
}

ProtoClues::ProtoClues(const ProtoFile &file) : context(file.getContext()) {
  const gpb::Message &root = file.getRoot();
  if (const auto *graphDef = getAs<tf::GraphDef>(root))
    addGraph(*graphDef);
  else if (const auto *meta = getAs<tf::MetaGraphDef>(root))
    addGraph(meta->graph_def());
  else if (const auto *model = getAs<tf::SavedModel>(root))
    for (const tf::MetaGraphDef &each : model->meta_graphs())
      addGraph(each.graph_def());
  else if (const auto *tensor = getAs<tf::TensorProto>(root))
    others.addNumbers(getConstant("value", *tensor));
}

std::optional<std::pair<const OrderClues *, endianness>>
ProtoClues::findContradiction(PartOrders orders) const {
  for (auto part : {std::pair(&graph, orders.graph),
                    std::pair(&functions, orders.functions),
                    std::pair(&others, orders.others)})
    if (part.first->contradicts(part.second))
      return part;
  return std::nullopt;
}

std::optional<SwappedTensors>
ProtoClues::guessBigTensors(SwappedTensors usual) const {
  auto seemsBig = [](const OrderClues &part, endianness fallback) {
    return part.guess(fallback) == endianness::big;
  };
  if (!seemsBig(graph, endianness::little) &&
      !seemsBig(functions, endianness::little) &&
      !seemsBig(others, endianness::little))
    return std::nullopt;
  PartOrders fallback = getOrders(usual);
  bool hasBigFunctions = seemsBig(functions, fallback.functions);
  if (seemsBig(graph, fallback.graph))
    return hasBigFunctions ? SwappedTensors::All : SwappedTensors::Graph;
  return hasBigFunctions ? SwappedTensors::Functions : SwappedTensors::None;
}

static StringRef getConversion(std::optional<SwappedTensors> bigTensors) {
  if (!bigTensors)
    return "";
  switch (*bigTensors) {
  case SwappedTensors::Usual:
    return "--big-to-little-endian";
  case SwappedTensors::All:
    return "--big-to-little-endian --tensors=all";
  case SwappedTensors::Graph:
    return "--big-to-little-endian --tensors=graph";
  case SwappedTensors::Functions:
    return "--big-to-little-endian --tensors=functions";
  case SwappedTensors::None:
    return "--big-to-little-endian --tensors=none";
  }
  llvm_unreachable("unknown choice of tensors");
}

SwappedTensors endian::getUsualTensors(const ProtoFile &file) {
  return getAs<tf::GraphDef>(file.getRoot()) ? SwappedTensors::All
                                             : SwappedTensors::Graph;
}

LogicalResult endian::checkByteOrder(ProtoFile &file,
                                     std::optional<SwappedTensors> bigTensors,
                                     const ReadOptions &options) {
  if (options.trustByteOrder)
    return success();
  if (bigTensors == SwappedTensors::Usual)
    bigTensors = getUsualTensors(file);
  ProtoClues clues(file);
  auto contradiction = clues.findContradiction(getOrders(bigTensors));
  if (!contradiction)
    return success();

  std::optional<SwappedTensors> guess =
      clues.guessBigTensors(getUsualTensors(file));
  // A lone tensor has no Const nodes to choose from.
  if (guess && getAs<tf::TensorProto>(file.getRoot()))
    guess = SwappedTensors::Usual;
  std::optional<StringRef> conversion;
  if (!clues.findContradiction(getOrders(guess)))
    conversion = getConversion(guess);

  auto [part, assumed] = *contradiction;
  const char *position = file.findPosition(
      *static_cast<const tf::TensorProto *>(part->getWitness(assumed).place),
      tf::TensorProto::kTensorContentFieldNumber);
  return part->refuse(
      file.report(file.getLoc(position), DiagnosticSeverity::Error), assumed,
      conversion, file.getName(), options);
}
