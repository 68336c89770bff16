//===- TFLiteImport.cpp - A TFLite model as a module ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Import.h"
#include "Formats/Names.h"
#include "Formats/TFLite/TFLiteAttrs.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::endian;

static constexpr llvm::endianness little = llvm::endianness::little;

/// About what an operand or a result takes in memory.
static constexpr uint64_t edgeBytes = 16;

namespace {
class SubgraphImporter {
public:
  SubgraphImporter(TFLiteFile &file, const tfl::SubGraph &subgraph, Block &body)
      : file(file), attrs(file), subgraph(subgraph),
        builder(&body, body.end()) {}

  /// Fills the body, and describes its arguments in `subgraphAttrs`.
  LogicalResult import(NamedAttrList &subgraphAttrs);

private:
  struct Tensor {
    Type type;
    Location loc;
    /// Its index, name, quantization and the like.
    DictionaryAttr description;
    /// What last wrote it, if anything has.
    Value value = {};
  };

  LogicalResult declare(const tfl::Tensor *tensor);
  LogicalResult importExternal(const tfl::Tensor *tensor, Tensor &declared);
  LogicalResult importOperator(const tfl::Operator *op);
  FailureOr<Tensor *> find(const void *user, int32_t index);
  Value getValue(Tensor &tensor);
  LogicalResult addOperands(const flatbuffers::Vector<int32_t> *indices,
                            OperationState &state);
  Value createTensorOp(StringRef name, const Tensor &tensor,
                       ArrayRef<NamedAttribute> more = {});

  TFLiteFile &file;
  TFLiteAttrImporter attrs;
  const tfl::SubGraph &subgraph;
  OpBuilder builder;
  std::vector<Tensor> tensors;
  Value noValue;
  llvm::StringSet<> externalFiles;
};
} // namespace

static DenseElementsAttr getRawBytesAttr(StringRef data, Builder &builder) {
  Type byte = builder.getIntegerType(8, /*isSigned=*/false);
  return getDenseFromBytes(
      RankedTensorType::get({static_cast<int64_t>(data.size())}, byte), data,
      little);
}

static ShapedType getType(const tfl::Tensor *tensor, Type element,
                          bool isConstant) {
  const auto *sizes = !isConstant && sizeOf(tensor->shape_signature())
                          ? tensor->shape_signature()
                          : tensor->shape();
  if (!isConstant && !tensor->has_rank() && !sizeOf(sizes))
    return UnrankedTensorType::get(element);
  SmallVector<int64_t> shape;
  for (int32_t size : items(sizes))
    shape.push_back(size < 0 ? ShapedType::kDynamic : size);
  return RankedTensorType::get(shape, element);
}

/// The elements that `data` stores. Those of a sparse tensor have no shape.
static DenseElementsAttr decode(const tfl::Tensor *tensor, ShapedType type,
                                StringRef data, Builder &builder) {
  auto getStoredType = [&](size_t count) {
    return tensor->sparsity() ? type.clone({static_cast<int64_t>(count)})
                              : cast<RankedTensorType>(type);
  };
  if (tensor->type() == tfl::TensorType::STRING) {
    SmallVector<StringRef> strings;
    splitTFLiteStrings(data, little, strings);
    return DenseElementsAttr::get(getStoredType(strings.size()), strings);
  }
  if (isa<OpaqueType>(type.getElementType()))
    return getRawBytesAttr(data, builder);

  std::string unpacked;
  if (unsigned count = getElementsPerByte(type.getElementType()); count > 1) {
    for (char byte : data)
      for (unsigned shift = 0; shift != 8; shift += 8 / count)
        unpacked += static_cast<char>(byte >> shift);
    data = unpacked;
    if (!tensor->sparsity())
      data = data.take_front(type.getNumElements());
  }
  return getDenseFromBytes(
      getStoredType(data.size() / getElementBytes(type.getElementType())), data,
      little);
}

Value SubgraphImporter::createTensorOp(StringRef name, const Tensor &tensor,
                                       ArrayRef<NamedAttribute> more) {
  OperationState state(tensor.loc, name);
  state.addAttributes(tensor.description.getValue());
  state.addAttributes(more);
  state.addTypes(tensor.type);
  return builder.create(state)->getResult(0);
}

LogicalResult SubgraphImporter::importExternal(const tfl::Tensor *tensor,
                                               Tensor &declared) {
  FailureOr<TFLiteFile::ExternalData> data = file.getExternalData(tensor);
  NamedAttrList fields;
  if (failed(data) || failed(file.charge(tensor, data->file.size(), 1)) ||
      failed(attrs.append(data->buffer, "ExternalBuffer", {"packing"},
                          /*prefix=*/"", fields)))
    return failure();
  if (externalFiles.insert(data->file).second)
    file.emitWarning(tensor)
        << "the constants in the file '" << data->file << "' are not read";
  fields.set("file", builder.getStringAttr(data->file));
  fields.set("offset", builder.getI64IntegerAttr(data->buffer->offset()));
  fields.set("length", builder.getI64IntegerAttr(data->buffer->length()));
  declared.value = createTensorOp("tfl.external_const", declared, fields);
  return success();
}

LogicalResult SubgraphImporter::declare(const tfl::Tensor *tensor) {
  FailureOr<StringRef> data = file.getTensorData(tensor, little);
  NamedAttrList description;
  description.set("index", builder.getI64IntegerAttr(tensors.size()));
  if (failed(data) || failed(file.charge(tensor, data->size(), 1)) ||
      failed(file.charge(
          tensor, sizeOf(tensor->shape()) + sizeOf(tensor->shape_signature()),
          sizeof(int64_t))) ||
      failed(attrs.append(tensor, "Tensor",
                          {"name", "is_variable", "quantization", "sparsity",
                           "variant_tensors"},
                          /*prefix=*/"", description)))
    return failure();
  // Writers give most tensors a table of quantization that says nothing.
  if (const tfl::Quantization *table = tensor->quantization();
      table && !sizeOf(table->scale()) && !sizeOf(table->zero_point()) &&
      !sizeOf(table->min()) && !sizeOf(table->max()) && !table->details())
    description.erase("quantization");

  ShapedType type = getType(tensor, file.getElementType(tensor->type()),
                            !data->empty() || tensor->external_buffer());
  Tensor &added = tensors.emplace_back(
      Tensor{type,
             NameLoc::get(builder.getStringAttr(getText(tensor->name())),
                          file.getLoc()),
             description.getDictionary(builder.getContext())});
  if (tensor->external_buffer())
    return importExternal(tensor, added);
  if (data->empty())
    return success();
  DenseElementsAttr values = decode(tensor, type, *data, builder);
  bool isRaw = values.getElementType() != type.getElementType();
  added.value = createTensorOp(
      tensor->sparsity() ? "tfl.pseudo_sparse_const" : "tfl.pseudo_const",
      added,
      builder.getNamedAttr(isRaw                ? "raw_data"
                           : tensor->sparsity() ? "compressed_data"
                                                : "value",
                           values));
  return success();
}

FailureOr<SubgraphImporter::Tensor *> SubgraphImporter::find(const void *user,
                                                             int32_t index) {
  if (index < 0 || static_cast<size_t>(index) >= tensors.size())
    return file.emitError(user) << "there is no tensor " << index
                                << "; the subgraph has " << tensors.size();
  if (failed(file.charge(user, 1, edgeBytes)))
    return failure();
  return &tensors[index];
}

Value SubgraphImporter::getValue(Tensor &tensor) {
  if (!tensor.value)
    tensor.value = createTensorOp("tf_graph.tensor", tensor);
  return tensor.value;
}

LogicalResult
SubgraphImporter::addOperands(const flatbuffers::Vector<int32_t> *indices,
                              OperationState &state) {
  if (indices && failed(file.charge(indices, indices->size(), edgeBytes)))
    return failure();
  for (int32_t index : items(indices)) {
    // An optional operand that is left out.
    if (index == -1) {
      if (!noValue)
        noValue =
            builder
                .create(file.getLoc(), builder.getStringAttr("tfl.no_value"),
                        {}, builder.getNoneType())
                ->getResult(0);
      state.addOperands(noValue);
      continue;
    }
    FailureOr<Tensor *> tensor = find(indices, index);
    if (failed(tensor))
      return failure();
    state.addOperands(getValue(**tensor));
  }
  return success();
}

static std::string getOperatorName(const tfl::OperatorCode *code) {
  tfl::BuiltinOperator builtin = getBuiltinOperator(code);
  if (StringRef name = tfl::EnumNameBuiltinOperator(builtin); !name.empty())
    return "tfl." + name.lower();
  return "tfl.builtin_" + std::to_string(static_cast<int32_t>(builtin));
}

LogicalResult SubgraphImporter::importOperator(const tfl::Operator *op) {
  const auto *codes = file.getModel().operator_codes();
  if (op->opcode_index() >= sizeOf(codes))
    return file.emitError(op)
           << "there is no operator code " << op->opcode_index()
           << "; the model has " << sizeOf(codes);
  const tfl::OperatorCode *code = codes->Get(op->opcode_index());
  OperationState state(file.getLoc(), getOperatorName(code));
  FailureOr<StringRef> custom =
      file.getData(op, op->custom_options(), op->large_custom_options_offset(),
                   op->large_custom_options_size());
  if (failed(custom) || failed(file.charge(op, custom->size(), 1)) ||
      failed(attrs.append(code, "OperatorCode", {"custom_code", "version"},
                          "tfl.", state.attributes)) ||
      failed(attrs.append(op, "Operator",
                          {"builtin_options", "builtin_options_2",
                           "custom_options_format", "debug_metadata_index",
                           "intermediates", "mutating_variable_inputs"},
                          "tfl.", state.attributes)) ||
      failed(addOperands(op->inputs(), state)))
    return failure();
  if (!custom->empty())
    state.addAttribute("tfl.custom_options", getRawBytesAttr(*custom, builder));

  SmallVector<Tensor *> outputs;
  SmallVector<Attribute> descriptions;
  for (int32_t index : items(op->outputs())) {
    // TFLite lets an output be left out as well.
    if (index == -1)
      continue;
    FailureOr<Tensor *> tensor = find(op, index);
    if (failed(tensor))
      return failure();
    outputs.push_back(*tensor);
    descriptions.push_back((*tensor)->description);
    state.addTypes((*tensor)->type);
  }
  if (!outputs.empty())
    state.location = outputs.front()->loc;
  state.addAttribute("tfl.outputs", builder.getArrayAttr(descriptions));
  Operation *created = builder.create(state);
  for (auto [tensor, result] : llvm::zip_equal(outputs, created->getResults()))
    tensor->value = result;
  return success();
}

LogicalResult SubgraphImporter::import(NamedAttrList &subgraphAttrs) {
  for (const tfl::Tensor *tensor : items(subgraph.tensors()))
    if (failed(declare(tensor)))
      return failure();

  SmallVector<Attribute> inputs;
  for (int32_t index : items(subgraph.inputs())) {
    FailureOr<Tensor *> tensor = find(&subgraph, index);
    if (failed(tensor))
      return failure();
    (*tensor)->value =
        builder.getBlock()->addArgument((*tensor)->type, (*tensor)->loc);
    inputs.push_back((*tensor)->description);
  }
  subgraphAttrs.set("tfl.inputs", builder.getArrayAttr(inputs));

  for (const tfl::Operator *op : items(subgraph.operators()))
    if (failed(importOperator(op)))
      return failure();
  for (Tensor &tensor : tensors)
    getValue(tensor);
  OperationState terminator(file.getLoc(), names::returnOp);
  if (failed(addOperands(subgraph.outputs(), terminator)))
    return failure();
  builder.create(terminator);
  return attrs.append(&subgraph, "SubGraph", {"name", "debug_metadata_index"},
                      /*prefix=*/"", subgraphAttrs);
}

static LogicalResult importModelAttrs(TFLiteFile &file, ModuleOp module) {
  const tfl::Model &model = file.getModel();
  Builder builder(module);
  TFLiteAttrImporter importer(file);
  NamedAttrList attrs;
  if (failed(importer.append(&model, "Model",
                             {"version", "description", "signature_defs"},
                             "tfl.", attrs)))
    return failure();

  SmallVector<Attribute> metadata;
  for (const tfl::Metadata *entry : items(model.metadata())) {
    NamedAttrList fields;
    FailureOr<StringRef> data = file.getBuffer(entry, entry->buffer());
    if (failed(data) || failed(file.charge(entry, data->size(), 1)) ||
        failed(importer.append(entry, "Metadata", {"name"}, "", fields)))
      return failure();
    fields.set("data", builder.getStringAttr(*data));
    metadata.push_back(fields.getDictionary(module.getContext()));
  }
  for (int32_t index : items(model.metadata_buffer())) {
    FailureOr<StringRef> data = file.getBuffer(&model, index);
    if (failed(data) || failed(file.charge(&model, data->size(), 1)))
      return failure();
    metadata.push_back(builder.getDictionaryAttr(
        builder.getNamedAttr("data", builder.getStringAttr(*data))));
  }
  if (!metadata.empty())
    attrs.set("tfl.metadata", builder.getArrayAttr(metadata));
  module->setAttrs(attrs);
  return success();
}

LogicalResult endian::importTFLite(llvm::MemoryBufferRef buffer,
                                   const ReadOptions &options, Block *block,
                                   MLIRContext *context) {
  TFLiteFile file(buffer, options, context);
  if (failed(file.verify()) ||
      failed(checkByteOrder(file, llvm::endianness::little, options)))
    return failure();
  ModuleOp module = ModuleOp::create(file.getLoc());
  block->push_back(module);
  if (failed(importModelAttrs(file, module)))
    return failure();

  int64_t index = 0;
  for (const tfl::SubGraph *subgraph : items(file.getModel().subgraphs())) {
    OperationState state(file.getLoc(), "tf_graph.subgraph");
    state.addAttribute("index", Builder(context).getI64IntegerAttr(index++));
    Block &body = state.addRegion()->emplaceBlock();
    Operation *op = Operation::create(state);
    module.push_back(op);
    if (failed(
            SubgraphImporter(file, *subgraph, body).import(state.attributes)))
      return failure();
    op->setAttrs(state.attributes);
  }
  return success();
}
