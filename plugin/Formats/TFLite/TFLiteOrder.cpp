//===- TFLiteOrder.cpp - Checks a model's byte order ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/OrderClues.h"
#include "Formats/TFLite/TFLiteFile.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/Endian.h"

using namespace mlir;
using namespace mlir::endian;

/// Null if `indices` has no such position, or it names no tensor.
static const tfl::Tensor *
findTensor(const tfl::SubGraph &subgraph,
           const flatbuffers::Vector<int32_t> *indices, uint32_t position) {
  if (position >= sizeOf(indices))
    return nullptr;
  uint32_t index = indices->Get(position);
  return index < sizeOf(subgraph.tensors()) ? subgraph.tensors()->Get(index)
                                            : nullptr;
}

/// 0 if the shape is not known.
static uint64_t countKnownElements(const tfl::Tensor *tensor) {
  constexpr uint32_t maxRank = 254;
  if (!tensor)
    return 0;
  const auto *sizes = sizeOf(tensor->shape_signature())
                          ? tensor->shape_signature()
                          : tensor->shape();
  if (sizeOf(sizes) == 0 || sizeOf(sizes) > maxRank)
    return 0;
  return countElements(llvm::to_vector_of<int64_t>(items(sizes))).value_or(0);
}

/// Whether the first offset of a string tensor follows its count and offsets.
static bool startsAsStrings(StringRef data, llvm::endianness order) {
  using llvm::support::endian::read32;
  return data.size() >= 8 &&
         read32(data.data() + 4, order) ==
             4 * (static_cast<uint64_t>(read32(data.data(), order)) + 2) &&
         read32(data.data() + 4, order) <= data.size();
}

/// The buffer of `tensor` has to be known to be there.
static OrderClues::Constant getConstant(const TFLiteFile &file,
                                        const tfl::Tensor *tensor) {
  OrderClues::Constant constant{tensor, getText(tensor->name()), "",
                                file.getElementType(tensor->type())};
  if (tensor->buffer() != 0)
    constant.bytes = *file.getBuffer(tensor, tensor->buffer());
  // A buffer may be padded.
  if (!isa<OpaqueType>(constant.element))
    constant.bytes =
        constant.bytes.take_front(llvm::SaturatingMultiply<uint64_t>(
            std::max<uint64_t>(countKnownElements(tensor), 1),
            getElementBytes(constant.element)));
  return constant;
}

static void addConstant(const TFLiteFile &file, const tfl::Tensor *tensor,
                        OrderClues &clues) {
  OrderClues::Constant constant = getConstant(file, tensor);
  clues.addNumbers(constant);
  if (tensor->type() != tfl::TensorType::STRING)
    return;
  for (auto order : {llvm::endianness::little, llvm::endianness::big})
    if (startsAsStrings(constant.bytes, order))
      clues.addProof(
          constant, order,
          "the count and offsets of its strings fit only in that order");
}

static void addOperands(const TFLiteFile &file, const tfl::SubGraph &subgraph,
                        const tfl::Operator &op, OrderClues &clues) {
  const auto *codes = file.getModel().operator_codes();
  if (op.opcode_index() >= sizeOf(codes))
    return;
  StringRef name = tfl::EnumNameBuiltinOperator(
      getBuiltinOperator(codes->Get(op.opcode_index())));
  for (IntegerOperand operand : getIntegerOperands(name)) {
    const tfl::Tensor *tensor =
        findTensor(subgraph, op.inputs(), operand.position);
    if (!tensor || tensor->sparsity())
      continue;
    const tfl::Tensor *measure =
        operand.role == IntegerOperand::Size
            ? findTensor(subgraph, op.outputs(), 0)
            : findTensor(subgraph, op.inputs(), operand.getData());
    clues.addOperand(getConstant(file, tensor), name, operand.role,
                     countKnownElements(measure));
  }
}

LogicalResult endian::checkByteOrder(const TFLiteFile &file,
                                     llvm::endianness assumed,
                                     const ReadOptions &options) {
  if (options.trustByteOrder)
    return success();
  OrderClues clues;
  for (const tfl::SubGraph *subgraph : items(file.getModel().subgraphs())) {
    for (const tfl::Tensor *tensor : items(subgraph->tensors())) {
      if (tensor->buffer() == 0)
        continue;
      if (failed(file.getBuffer(tensor, tensor->buffer())))
        return failure();
      addConstant(file, tensor, clues);
    }
    for (const tfl::Operator *op : items(subgraph->operators()))
      addOperands(file, *subgraph, *op, clues);
  }
  if (!clues.contradicts(assumed))
    return success();

  std::optional<StringRef> conversion;
  if (!clues.contradicts(llvm::endianness::little))
    conversion = "";
  else if (!clues.contradicts(llvm::endianness::big))
    conversion = "--big-to-little-endian";
  return clues.refuse(file.emitError(clues.getWitness(assumed).place), assumed,
                      conversion, file.getName(), options);
}
