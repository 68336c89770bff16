//===- NodeImporter.cpp - The nodes and edges of a graph or function ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/TensorFlow/NodeImporter.h"

#include "Formats/Names.h"
#include "Formats/TensorFlow/ResultTypes.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::endian;

/// About what a result takes in memory.
static constexpr uint64_t resultBytes = 64;

NodeImporter::NodeImporter(ProtoFile &file, AttrImporter &attrs,
                           ExpansionBudget &budget, Block &block,
                           const tf::OpDef *signature, Location loc)
    : file(file), attrs(attrs), budget(budget), block(block),
      signature(signature), builder(loc.getContext()),
      controlType(OpaqueType::get(builder.getStringAttr(names::controlDialect),
                                  names::controlType)),
      unknownType(UnrankedTensorType::get(
          getTensorFlowType(loc.getContext(), "unknown"))) {
  if (!signature)
    return;
  for (const tf::ArgDef &arg : signature->input_arg()) {
    bool isOneTensor = arg.type() && arg.number_attr().empty();
    arguments[arg.name()] = block.addArgument(
        isOneTensor ? UnrankedTensorType::get(attrs.importType(arg.type()))
                    : unknownType,
        loc);
  }
}

/// A graph has `node` and `node:1`, a function `node:output:1` and, for all of
/// a list, `node:output`.
NodeImporter::Edge NodeImporter::parseEdge(StringRef input) {
  Edge edge;
  edge.isControl = input.consume_front("^");
  if (!edge.isControl) {
    auto [head, digits] = input.rsplit(':');
    if (!digits.empty() && llvm::all_of(digits, llvm::isDigit) &&
        (!signature || head.contains(':'))) {
      uint64_t index;
      edge.index = digits.getAsInteger(10, index) ? UINT64_MAX : index;
      input = signature ? input.drop_back(digits.size()) : head;
    }
    if (signature)
      std::tie(input, edge.output) = input.split(':');
    else if (!edge.index)
      edge.index = 0;
  }
  if (edge.index || !edge.output.ends_with(":"))
    edge.node = nodesByName.lookup(input);
  return edge;
}

LogicalResult NodeImporter::countEdge(StringRef input,
                                      const gpb::Message &user) {
  if (arguments.contains(input))
    return success();
  Edge edge = parseEdge(input);
  if (!edge.node)
    return success();
  if (edge.isControl) {
    edge.node->hasControlUsers = true;
    return success();
  }
  Output &output = edge.node->outputs[edge.output];
  output.isIndexed = edge.index.has_value();
  uint64_t index = edge.index.value_or(0);
  if (index < output.count)
    return success();
  if (failed(budget.take(index - output.count, resultBytes + edge.output.size(),
                         "the results before '" + input + "'", [&] {
                           return file.diagnose(file.findPosition(user, 0));
                         })))
    return failure();
  output.count = index + 1;
  return success();
}

void NodeImporter::addResults(Node &node, OperationState &state) {
  SmallVector<Type, 2> known =
      getKnownResultTypes(*node.def, state.attributes, builder.getContext());
  StringRef usualOutput = signature ? StringRef(names::defaultOutput) : "";
  if (node.outputs.empty() && !known.empty())
    node.outputs[usualOutput];
  // Without the op's definition, the order of several outputs is not known.
  if (node.outputs.size() == 1) {
    Output &only = node.outputs.begin()->second;
    if (only.isIndexed || known.size() == 1) {
      only.count = std::max<uint64_t>(only.count, known.size());
      state.addTypes(known);
    }
  }

  bool needsLabels = node.outputs.size() > node.outputs.count(usualOutput);
  SmallVector<Attribute> labels;
  unsigned numResults = 0;
  for (auto &[name, output] : node.outputs) {
    output.firstResult = numResults;
    numResults += output.count;
    for (uint64_t i = 0; needsLabels && i < output.count; ++i)
      labels.push_back(output.isIndexed ? builder.getStringAttr(name + Twine(i))
                                        : builder.getStringAttr(name));
  }
  if (needsLabels)
    state.addAttribute(names::outputs, builder.getArrayAttr(labels));
  state.types.resize(numResults, unknownType);
  if (node.hasControlUsers)
    state.addTypes(controlType);
}

void NodeImporter::build(Node &node, Location loc) {
  const tf::NodeDef &def = *node.def;
  StringAttr name = builder.getStringAttr(def.name());
  if (file.getEncoding() == ProtoEncoding::Binary)
    loc = NameLoc::get(name, loc);
  SmallString<64> opName({names::prefix, def.op()});
  OperationState state(loc, opName);
  state.addAttribute(names::name, name);
  if (!def.device().empty())
    state.addAttribute(names::device, builder.getStringAttr(def.device()));
  attrs.appendEntries(def.attr(), state.attributes);
  attrs.appendFields(def, names::prefix,
                     {def.kNameFieldNumber, def.kOpFieldNumber,
                      def.kInputFieldNumber, def.kDeviceFieldNumber,
                      def.kAttrFieldNumber},
                     state.attributes);
  addResults(node, state);
  node.op = Operation::create(state);
  block.push_back(node.op);
}

Value NodeImporter::getValue(StringRef input, const Twine &user, Location loc) {
  if (Value argument = arguments.lookup(input))
    return argument;
  Edge edge = parseEdge(input);
  if (edge.node && edge.isControl)
    return edge.node->op->getResults().back();
  if (edge.node)
    return edge.node->op->getResult(
        edge.node->outputs[edge.output].firstResult + edge.index.value_or(0));

  // What remains is a part of an argument, a wait for one, or a missing node.
  Value &value = otherInputs[input];
  if (value)
    return value;
  OperationState state(loc, names::inputOp);
  state.addAttribute(names::input, builder.getStringAttr(input));
  state.addTypes(edge.isControl ? controlType : unknownType);
  if (Value argument =
          arguments.lookup(input.drop_front(edge.isControl).split(':').first))
    state.addOperands(argument);
  else
    file.report(loc, DiagnosticSeverity::Warning)
        << user << ": input '" << input << "' names no node";
  block.push_front(Operation::create(state));
  return value = block.front().getResult(0);
}

LogicalResult
NodeImporter::import(const gpb::RepeatedPtrField<tf::NodeDef> &defs,
                     ArrayRef<SourceField> sources,
                     ArrayRef<std::string> results) {
  nodes.resize(defs.size());
  nodesByName.reserve(defs.size());
  for (auto [node, def] : llvm::zip_equal(nodes, defs)) {
    node.def = &def;
    auto emitError = [&, &def = def](int number) {
      return file.diagnose(file.findPosition(def, number));
    };
    if (def.name().empty())
      return emitError(def.kNameFieldNumber) << "a node needs a name";
    if (def.op().empty() || StringRef(def.op()).contains('\0'))
      return emitError(def.kOpFieldNumber)
             << "a node needs an op, such as \"Const\"";
    if (!nodesByName.try_emplace(def.name(), &node).second)
      return emitError(def.kNameFieldNumber)
             << "an earlier node has the same name";
  }

  for (const tf::NodeDef &def : defs)
    for (const std::string &input : def.input())
      if (failed(countEdge(input, def)))
        return failure();
  for (const std::string &result : results)
    if (failed(countEdge(result, *signature)))
      return failure();

  for (auto [index, node] : llvm::enumerate(nodes)) {
    build(node, file.getLoc(index < sources.size() ? sources[index].whole.data()
                                                   : nullptr));
    if (attrs.hasFailed())
      return failure();
  }

  SmallVector<Value> operands;
  for (Node &node : nodes) {
    operands.clear();
    for (const std::string &input : node.def->input())
      operands.push_back(getValue(
          input, "node '" + Twine(node.def->name()) + "'", node.op->getLoc()));
    node.op->setOperands(operands);
  }
  return success();
}
