//===- ResultTypes.cpp - The result types that a node states --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A file does not hold the definitions of its ops, and an attribute's name does
// not tell what it types: `T` is the result of Add, but the operand of Shape.
//
//===----------------------------------------------------------------------===//

#include "Formats/TensorFlow/ResultTypes.h"

#include "Formats/TensorFlow/AttrImporter.h"
#include "Formats/TensorFlow/DataTypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace mlir::endian;

/// The attribute that has the dtypes of all of `op`'s results, if any.
static StringRef getDtypeAttrName(StringRef op) {
  static const llvm::StringMap<StringRef> byOp = [] {
    const std::pair<StringRef, StringRef> groups[] = {
        {"dtype", "Const HostConst Placeholder PlaceholderWithDefault "
                  "ReadVariableOp"},
        {"type", "Bitcast"},
        {"DstT", "Cast"},
        {"out_type", "Shape Size"},
        {"Tout", "If PartitionedCall StatefulPartitionedCall StatelessIf"},
        {"T", "_Arg Abs Add AddN AddV2 AvgPool BiasAdd ConcatV2 Conv2D Enter "
              "Exit Exp ExpandDims Fill Identity IdentityN Log MatMul Max "
              "MaxPool Maximum Mean Min Minimum Mul Neg NextIteration Pack Pad "
              "RealDiv Relu Relu6 Reshape Sigmoid Slice Softmax Sqrt Square "
              "Squeeze StatelessWhile StridedSlice Sub Sum Tanh Tile Transpose "
              "While"}};
    llvm::StringMap<StringRef> map;
    for (auto [attr, ops] : groups)
      for (StringRef name : llvm::split(ops, ' '))
        map[name] = attr;
    return map;
  }();
  return byOp.lookup(op);
}

static Type getTensorType(int dtype, const tf::TensorShapeProto *shape,
                          MLIRContext *context) {
  Type element = importDataType(dtype, context);
  if (!shape || shape->unknown_rank())
    return UnrankedTensorType::get(element);
  SmallVector<int64_t> sizes;
  for (const tf::Dim &dim : shape->dim())
    sizes.push_back(dim.size() < 0 ? ShapedType::kDynamic : dim.size());
  return RankedTensorType::get(sizes, element);
}

/// Null where the node states no shape for result `index`.
static const tf::TensorShapeProto *findShape(const tf::NodeDef &node,
                                             int index) {
  const tf::AttrValue *shapes = findAttr(node.attr(), "_output_shapes");
  if (shapes && index < shapes->list().shape_size())
    return &shapes->list().shape(index);
  // In old graphs, a placeholder of any shape has that of a scalar.
  const tf::AttrValue *shape = findAttr(node.attr(), "shape");
  if (shape && node.op() == "Placeholder" && shape->shape().dim_size() > 0)
    return &shape->shape();
  return nullptr;
}

SmallVector<Type, 2> endian::getKnownResultTypes(const tf::NodeDef &node,
                                                 const NamedAttrList &attrs,
                                                 MLIRContext *context) {
  if (node.op() == "Const" || node.op() == "HostConst")
    if (auto values = dyn_cast_or_null<DenseElementsAttr>(attrs.get("value")))
      return {values.getType()};

  StringRef name = getDtypeAttrName(node.op());
  const tf::AttrValue *dtypes =
      name.empty() ? nullptr : findAttr(node.attr(), name);
  if (!dtypes)
    return {};
  if (dtypes->has_type())
    return {getTensorType(dtypes->type(), findShape(node, 0), context)};
  SmallVector<Type, 2> types;
  for (int dtype : dtypes->list().type())
    types.push_back(
        getTensorType(dtype, findShape(node, types.size()), context));
  return types;
}
