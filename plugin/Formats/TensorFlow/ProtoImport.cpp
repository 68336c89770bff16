//===- ProtoImport.cpp - Graphs, their containers and tensors as modules --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Import.h"
#include "Formats/Names.h"
#include "Formats/TensorFlow/NodeImporter.h"
#include "Formats/TensorFlow/ProtoOrder.h"
#include "Formats/TensorFlow/SavedModel.pb.h"

#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace mlir::endian;

namespace {
/// Each `source` is the spelling of the message beside it, for locations.
class ProtoImporter {
public:
  ProtoImporter(ProtoFile &file, const ReadOptions &options)
      : file(file), budget(options.expansionLimitMiB), attrs(file, budget),
        builder(file.getContext()) {}

  LogicalResult importRoot(ModuleOp module);

private:
  LogicalResult importSavedModel(const tf::SavedModel &model, ModuleOp module);
  LogicalResult importMetaGraph(const tf::MetaGraphDef &meta, StringRef source,
                                ModuleOp module);
  LogicalResult importGraph(const tf::GraphDef &graph, StringRef source,
                            ModuleOp module);
  LogicalResult importLibrary(const tf::FunctionDefLibrary &library,
                              StringRef source, ModuleOp module);
  LogicalResult importFunction(const tf::FunctionDef &function,
                               StringRef source, Location loc, ModuleOp module);
  bool isSameFunction(const tf::FunctionDef &a, const tf::FunctionDef &b);
  void importTensor(const tf::TensorProto &tensor, ModuleOp module);

  /// The spelling of a message that is a singular field of another.
  StringRef findMessage(StringRef source, const gpb::Message &parent,
                        int number) {
    auto fields = file.findFields(source, parent.GetDescriptor(), number);
    return fields.empty() ? StringRef() : fields.front().value;
  }

  void addFields(ModuleOp module, const gpb::Message &message,
                 ArrayRef<int> except) {
    NamedAttrList all(module->getAttrDictionary());
    attrs.appendFields(message, names::prefix, except, all);
    module->setAttrs(all);
  }

  ProtoFile &file;
  ExpansionBudget budget;
  AttrImporter attrs;
  OpBuilder builder;
};
} // namespace

/// A binary file may merge several messages into one, so a spelling can be
/// missing.
static SourceField getOrEmpty(ArrayRef<SourceField> sources, size_t index) {
  return index < sources.size() ? sources[index] : SourceField();
}

/// The entries of `map` in the order of `declared`, then the others by key.
template <typename Names>
static SmallVector<std::pair<StringRef, StringRef>>
orderEntries(const gpb::RepeatedPtrField<tf::StringEntry> &map,
             Names &&declared) {
  std::map<StringRef, StringRef> remaining;
  for (const tf::StringEntry &entry : map)
    remaining[entry.key()] = entry.value();
  SmallVector<std::pair<StringRef, StringRef>> entries;
  for (StringRef name : declared)
    if (auto found = remaining.extract(name))
      entries.emplace_back(name, found.mapped());
  llvm::append_range(entries, remaining);
  return entries;
}

LogicalResult ProtoImporter::importFunction(const tf::FunctionDef &function,
                                            StringRef source, Location loc,
                                            ModuleOp module) {
  const tf::OpDef &signature = function.signature();
  OperationState state(loc, names::functionOp);
  state.addAttribute(names::symbol, builder.getStringAttr(signature.name()));
  state.addAttribute(names::signature,
                     attrs.importFields(signature, signature.kNameFieldNumber));
  attrs.appendEntries(function.attr(), state.attributes);
  attrs.appendFields(function, names::prefix,
                     {function.kSignatureFieldNumber, function.kAttrFieldNumber,
                      function.kNodeDefFieldNumber, function.kRetFieldNumber,
                      function.kControlRetFieldNumber},
                     state.attributes);
  Block &body = state.addRegion()->emplaceBlock();
  module.push_back(Operation::create(state));

  SmallVector<StringRef> keys;
  SmallVector<std::string> results;
  auto getName = [](const tf::ArgDef &arg) -> StringRef { return arg.name(); };
  for (auto [key, edge] : orderEntries(
           function.ret(), llvm::map_range(signature.output_arg(), getName))) {
    keys.push_back(key);
    results.push_back(edge.str());
  }
  for (auto [key, node] :
       orderEntries(function.control_ret(), signature.control_output())) {
    keys.push_back(key);
    results.push_back(("^" + node).str());
  }

  NodeImporter nodes(file, attrs, budget, body, &signature, loc);
  if (failed(nodes.import(function.node_def(),
                          file.findFields(source, function.descriptor(),
                                          function.kNodeDefFieldNumber),
                          results)))
    return failure();
  OperationState terminator(loc, names::returnOp);
  terminator.addAttribute(names::keys, builder.getStrArrayAttr(keys));
  for (const std::string &result : results)
    terminator.addOperands(nodes.getValue(
        result, "function '" + Twine(signature.name()) + "'", loc));
  body.push_back(Operation::create(terminator));
  return success();
}

/// As in TensorFlow, the order of map entries and of nodes does not count.
bool ProtoImporter::isSameFunction(const tf::FunctionDef &a,
                                   const tf::FunctionDef &b) {
  auto getNodes = [&](const tf::FunctionDef &function) {
    std::map<StringRef, Attribute> nodes;
    for (const tf::NodeDef &node : function.node_def())
      nodes[node.name()] = attrs.importFields(node);
    return nodes;
  };
  return attrs.importFields(a, a.kNodeDefFieldNumber) ==
             attrs.importFields(b, b.kNodeDefFieldNumber) &&
         a.node_def_size() == b.node_def_size() && getNodes(a) == getNodes(b);
}

LogicalResult
ProtoImporter::importLibrary(const tf::FunctionDefLibrary &library,
                             StringRef source, ModuleOp module) {
  DictionaryAttr rest =
      attrs.importFields(library, library.kFunctionFieldNumber);
  if (!rest.empty())
    module->setAttr(names::library, rest);

  auto sources = file.findFields(source, library.descriptor(),
                                 library.kFunctionFieldNumber);
  DenseMap<StringRef, const tf::FunctionDef *> byName;
  for (auto [index, function] : llvm::enumerate(library.function())) {
    auto [earlier, isNew] =
        byName.try_emplace(function.signature().name(), &function);
    if (!isNew) {
      // TensorFlow accepts a function twice if it is the same.
      if (isSameFunction(*earlier->second, function))
        continue;
      if (attrs.hasFailed())
        return failure();
      return file.diagnose(file.findPosition(function, 0))
             << "an earlier, different function has the same name";
    }
    SourceField own = getOrEmpty(sources, index);
    if (failed(importFunction(function, own.value,
                              file.getLoc(own.whole.data()), module)))
      return failure();
  }
  return success();
}

LogicalResult ProtoImporter::importGraph(const tf::GraphDef &graph,
                                         StringRef source, ModuleOp module) {
  addFields(module, graph, {graph.kNodeFieldNumber, graph.kLibraryFieldNumber});
  SmallVector<SourceField, 0> nodeSources;
  StringRef librarySource;
  scanFields(file.getEncoding(), source, graph.descriptor(),
             [&](const SourceField &field) {
               if (field.is(graph.kNodeFieldNumber))
                 nodeSources.push_back(field);
               else if (field.is(graph.kLibraryFieldNumber))
                 librarySource = field.value;
               return true;
             });
  NodeImporter nodes(file, attrs, budget, *module.getBody(),
                     /*signature=*/nullptr, module.getLoc());
  if (failed(nodes.import(graph.node(), nodeSources)))
    return failure();
  return importLibrary(graph.library(), librarySource, module);
}

LogicalResult ProtoImporter::importMetaGraph(const tf::MetaGraphDef &meta,
                                             StringRef source,
                                             ModuleOp module) {
  module->setAttr(names::metaGraph,
                  attrs.importFields(meta, meta.kGraphDefFieldNumber));
  return importGraph(meta.graph_def(),
                     findMessage(source, meta, meta.kGraphDefFieldNumber),
                     module);
}

LogicalResult ProtoImporter::importSavedModel(const tf::SavedModel &model,
                                              ModuleOp module) {
  addFields(module, model, model.kMetaGraphsFieldNumber);
  auto sources = file.findFields(file.getBody(), model.descriptor(),
                                 model.kMetaGraphsFieldNumber);
  for (auto [index, meta] : llvm::enumerate(model.meta_graphs())) {
    SourceField own = getOrEmpty(sources, index);
    ModuleOp nested = ModuleOp::create(file.getLoc(own.whole.data()));
    module.push_back(nested);
    if (failed(importMetaGraph(meta, own.value, nested)))
      return failure();
  }
  return success();
}

void ProtoImporter::importTensor(const tf::TensorProto &tensor,
                                 ModuleOp module) {
  Attribute value = attrs.importTensor(tensor, tensor.dtype());
  Type dtype = attrs.importType(tensor.dtype());
  OperationState state(file.getLoc(file.findPosition(tensor, 0)), "tf.Const");
  state.addAttribute("dtype", TypeAttr::get(dtype));
  state.addAttribute("value", value);
  auto typed = dyn_cast<TypedAttr>(value);
  state.addTypes(typed ? typed.getType() : UnrankedTensorType::get(dtype));
  module.push_back(Operation::create(state));
}

LogicalResult ProtoImporter::importRoot(ModuleOp module) {
  const gpb::Message &root = file.getRoot();
  LogicalResult result = success();
  if (const auto *graph = getAs<tf::GraphDef>(root))
    result = importGraph(*graph, file.getBody(), module);
  else if (const auto *meta = getAs<tf::MetaGraphDef>(root))
    result = importMetaGraph(*meta, file.getBody(), module);
  else if (const auto *model = getAs<tf::SavedModel>(root))
    result = importSavedModel(*model, module);
  else
    importTensor(*getAs<tf::TensorProto>(root), module);
  return failure(failed(result) || attrs.hasFailed());
}

LogicalResult endian::importProto(llvm::MemoryBufferRef buffer,
                                  const ReadOptions &options, Block *block,
                                  MLIRContext *context) {
  ProtoFile file(buffer, context, options.chunkOffset);
  if (failed(file.parse(options.kind)))
    return failure();
  ModuleOp module = ModuleOp::create(file.getLoc(nullptr));
  block->push_back(module);
  return failure(
      failed(ProtoImporter(file, options).importRoot(module)) ||
      failed(checkByteOrder(file, /*bigTensors=*/std::nullopt, options)));
}
