//===- Export.cpp - Modules as TensorFlow's files -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/TensorFlow/Export.h"

#include "Formats/Names.h"
#include "Formats/TensorFlow/AttrExporter.h"
#include "Formats/TensorFlow/ProtoWriter.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::endian;

static bool isNamed(Operation &op, StringRef name) {
  return op.getName().getStringRef() == name;
}

static bool isNode(Operation &op) {
  return op.getName().getStringRef().starts_with(names::prefix);
}

static bool isControl(Value value) {
  auto type = dyn_cast<OpaqueType>(value.getType());
  return type && type.getDialectNamespace() == names::controlDialect &&
         type.getTypeData() == names::controlType;
}

/// As `Operation::emitOpError`, without a note that prints all of a constant.
static InFlightDiagnostic refuse(Operation &op) {
  return emitError(op.getLoc()) << "cannot export '" << op.getName() << "': ";
}

/// TensorFlow prints some attributes as properties.
static DictionaryAttr getAllAttrs(Operation &op) {
  auto properties =
      dyn_cast_or_null<DictionaryAttr>(op.getPropertiesAsAttribute());
  if (!properties)
    return op.getAttrDictionary();
  NamedAttrList attrs(op.getAttrDictionary());
  for (NamedAttribute property : properties)
    attrs.set(property.getName(), property.getValue());
  return attrs.getDictionary(op.getContext());
}

namespace {
/// Exports the nodes of a graph or of a function.
class NodeExporter {
public:
  /// `signature` is that of the function whose body `block` is, or null.
  NodeExporter(Block &block, const tf::OpDef *signature, ProtoEncoding encoding)
      : block(block), signature(signature), encoding(encoding) {}

  LogicalResult exportNodes(gpb::RepeatedPtrField<tf::NodeDef> &nodes);

  /// How `user` names `value`, once the nodes are exported.
  FailureOr<std::string> getInput(Value value, Operation &user);

private:
  LogicalResult nameNodes();
  LogicalResult exportNode(Operation &op, tf::NodeDef &node);

  Block &block;
  const tf::OpDef *signature;
  ProtoEncoding encoding;
  llvm::StringSet<> usedNames;
  DenseMap<Operation *, StringRef> nodeNames;
};
} // namespace

/// Passes may create operations that have no name.
LogicalResult NodeExporter::nameNodes() {
  SmallVector<Operation *> unnamed;
  for (Operation &op : llvm::make_filter_range(block, isNode)) {
    auto name = getAllAttrs(op).getAs<StringAttr>(names::name);
    if (!name || name.empty())
      unnamed.push_back(&op);
    else if (usedNames.insert(name).second)
      nodeNames[&op] = name;
    else
      return refuse(op) << "an earlier node is also named " << name;
  }
  unsigned suffix = 0;
  for (Operation *op : unnamed) {
    StringRef stem = op->getName().stripDialect();
    auto inserted = usedNames.insert(stem);
    while (!inserted.second)
      inserted = usedNames.insert((stem + "_" + Twine(++suffix)).str());
    nodeNames[op] = inserted.first->getKey();
  }
  return success();
}

FailureOr<std::string> NodeExporter::getInput(Value value, Operation &user) {
  if (value.getParentBlock() != &block)
    return refuse(user) << "it uses a value from outside its function";
  if (auto argument = dyn_cast<BlockArgument>(value))
    return signature->input_arg(argument.getArgNumber()).name();
  Operation &op = *value.getDefiningOp();
  if (auto input = op.getAttrOfType<StringAttr>(names::input);
      input && isNamed(op, names::inputOp))
    return input.str();
  StringRef name = nodeNames.lookup(&op);
  if (name.empty())
    return refuse(user) << "it uses a result of '" << op.getName()
                        << "', which is not a node";
  if (isControl(value))
    return ("^" + name).str();

  unsigned index = cast<OpResult>(value).getResultNumber();
  if (!signature)
    return index == 0 && !name.contains(':')
               ? name.str()
               : (name + ":" + Twine(index)).str();
  auto labels = op.getAttrOfType<ArrayAttr>(names::outputs);
  if (!labels)
    return (name + ":" + names::defaultOutput + Twine(index)).str();
  auto label = index < labels.size() ? dyn_cast<StringAttr>(labels[index])
                                     : StringAttr();
  if (!label)
    return refuse(op) << names::outputs << " has no string for result "
                      << index;
  return label.empty() ? name.str() : (name + ":" + label.getValue()).str();
}

LogicalResult NodeExporter::exportNode(Operation &op, tf::NodeDef &node) {
  if (op.getNumRegions() != 0)
    return refuse(op) << "a node cannot have regions";
  DictionaryAttr attrs = getAllAttrs(op);
  node.set_name(nodeNames[&op].str());
  node.set_op(op.getName().stripDialect().str());
  for (Value operand : op.getOperands()) {
    FailureOr<std::string> input = getInput(operand, op);
    if (failed(input))
      return failure();
    node.add_input(std::move(*input));
  }
  if (auto device = attrs.getAs<StringAttr>(names::device))
    node.set_device(device.str());
  // TensorFlow needs a constant's dtype, which only imported ones spell out.
  if (auto values = attrs.getAs<DenseElementsAttr>("value");
      values && node.op() == "Const" && !attrs.contains("dtype") &&
      (op.getPropertiesAsAttribute() || !attrs.contains(names::name))) {
    NamedAttrList more(attrs);
    more.set("dtype", TypeAttr::get(values.getElementType()));
    attrs = more.getDictionary(op.getContext());
  }
  AttrExporter exporter(op.getLoc(), encoding);
  if (failed(exporter.exportEntries(attrs, *node.mutable_attr())))
    return failure();
  return exporter.exportFields(attrs, names::prefix, {names::outputs}, node);
}

LogicalResult
NodeExporter::exportNodes(gpb::RepeatedPtrField<tf::NodeDef> &nodes) {
  if (failed(nameNodes()))
    return failure();
  for (Operation &op : block) {
    if (isNamed(op, names::inputOp) ||
        (signature ? &op == &block.back() : isNamed(op, names::functionOp)))
      continue;
    if (!isNode(op))
      return refuse(op) << "a GraphDef holds only 'tf.*' operations and '"
                        << names::functionOp << "'";
    if (failed(exportNode(op, *nodes.Add())))
      return failure();
  }
  return success();
}

static LogicalResult exportResults(Operation &terminator, NodeExporter &nodes,
                                   tf::FunctionDef &function) {
  auto keys = terminator.getAttrOfType<ArrayAttr>(names::keys);
  if (!keys || keys.size() != terminator.getNumOperands() ||
      !llvm::all_of(keys, llvm::IsaPred<StringAttr>))
    return refuse(terminator) << "'keys' needs a string for each operand";
  for (auto [key, value] : llvm::zip_equal(keys, terminator.getOperands())) {
    FailureOr<std::string> input = nodes.getInput(value, terminator);
    if (failed(input))
      return failure();
    StringRef source = *input;
    tf::StringEntry *entry = source.consume_front("^")
                                 ? function.add_control_ret()
                                 : function.add_ret();
    entry->set_key(cast<StringAttr>(key).str());
    entry->set_value(source.str());
  }
  return success();
}

static LogicalResult exportFunction(Operation &op, ProtoEncoding encoding,
                                    tf::FunctionDef &function) {
  auto name = op.getAttrOfType<StringAttr>(names::symbol);
  if (!name || op.getNumRegions() != 1 || !op.getRegion(0).hasOneBlock() ||
      op.getRegion(0).front().empty() ||
      !isNamed(op.getRegion(0).front().back(), names::returnOp))
    return refuse(op) << "a function needs a sym_name, and one block that ends "
                         "with '"
                      << names::returnOp << "'";
  AttrExporter exporter(op.getLoc(), encoding);
  DictionaryAttr attrs = op.getAttrDictionary();
  if (failed(exporter.exportEntries(attrs, *function.mutable_attr())) ||
      failed(exporter.exportFields(attrs, names::prefix, {}, function)))
    return failure();
  function.mutable_signature()->set_name(name.str());

  Block &body = op.getRegion(0).front();
  unsigned numInputs = function.signature().input_arg_size();
  if (body.getNumArguments() != numInputs)
    return refuse(op) << "its block has " << body.getNumArguments()
                      << " arguments, but its signature has " << numInputs;
  NodeExporter nodes(body, &function.signature(), encoding);
  if (failed(nodes.exportNodes(*function.mutable_node_def())))
    return failure();
  return exportResults(body.back(), nodes, function);
}

/// Returns the module that has the nodes, which a SavedModel nests in its own.
static Operation *findGraph(Operation *module) {
  if (!isNamed(*module, "builtin.module")) {
    refuse(*module) << "expected a module";
    return nullptr;
  }
  Block &body = module->getRegion(0).front();
  if (body.empty() || !isNamed(body.front(), "builtin.module"))
    return module;
  if (llvm::hasSingleElement(body))
    return &body.front();
  refuse(*module) << "it holds " << body.getOperations().size()
                  << " graphs, but a file takes one";
  return nullptr;
}

static LogicalResult write(const gpb::Message &message, Location loc,
                           ProtoEncoding encoding, raw_ostream &os) {
  if (message.ByteSizeLong() > INT_MAX)
    return emitError(loc)
           << "the result would have " << message.ByteSizeLong()
           << " bytes, but a protocol buffer must be under 2 GiB";
  bool isExact = true;
  std::string bytes = encoding == ProtoEncoding::Binary
                          ? message.SerializeAsString()
                          : printProto(message, TextStyle::Indented, isExact);
  if (!isExact)
    return emitError(loc) << "text cannot carry the payload of a NaN in this "
                             "module; export it as binary";
  os << bytes;
  return success();
}

LogicalResult endian::exportGraphDef(Operation *module, ProtoEncoding encoding,
                                     raw_ostream &os) {
  if (!(module = findGraph(module)))
    return failure();
  Block &body = module->getRegion(0).front();
  tf::GraphDef graph;
  if (failed(NodeExporter(body, /*signature=*/nullptr, encoding)
                 .exportNodes(*graph.mutable_node())) ||
      failed(AttrExporter(module->getLoc(), encoding)
                 .exportFields(module->getAttrDictionary(), names::prefix,
                               {names::metaGraph}, graph)))
    return failure();
  for (Operation &op : body)
    if (isNamed(op, names::functionOp) &&
        failed(exportFunction(op, encoding,
                              *graph.mutable_library()->add_function())))
      return failure();
  return write(graph, module->getLoc(), encoding, os);
}

LogicalResult endian::exportTensorProto(Operation *module,
                                        ProtoEncoding encoding,
                                        raw_ostream &os) {
  if (!(module = findGraph(module)))
    return failure();
  Block &body = module->getRegion(0).front();
  DictionaryAttr attrs =
      llvm::hasSingleElement(body) ? getAllAttrs(body.front()) : nullptr;
  if (!attrs || !attrs.contains("value"))
    return refuse(*module) << "a TensorProto needs a module of one operation "
                              "that has a 'value'";
  tf::TensorProto tensor;
  if (failed(AttrExporter(body.front().getLoc(), encoding)
                 .exportTensor(attrs.get("value"),
                               attrs.getAs<TypeAttr>("dtype"), tensor)))
    return failure();
  return write(tensor, module->getLoc(), encoding, os);
}
