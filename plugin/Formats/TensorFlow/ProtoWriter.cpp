//===- ProtoWriter.cpp - Messages as text ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/TensorFlow/ProtoWriter.h"

#include "Formats/Elements.h"

#include <google/protobuf/text_format.h>

#include <charconv>
#include <cmath>

using namespace mlir;
using namespace mlir::endian;

/// Text has `nan` and `-nan`, which read as these two.
template <typename Float>
static bool isLostInText(Float value) {
  Float magnitude = std::fabs(value);
  Float plain = std::numeric_limits<Float>::quiet_NaN();
  return std::isnan(value) && std::memcmp(&magnitude, &plain, sizeof(Float));
}

template <typename Float>
static std::string getShortestText(Float value) {
  char text[32];
  return std::string(text, std::to_chars(text, std::end(text), value).ptr);
}

namespace {
/// libprotobuf's own printer drops the sign of a NaN.
class ExactFloatPrinter : public gpb::TextFormat::FastFieldValuePrinter {
public:
  using Generator = gpb::TextFormat::BaseTextGenerator;

  explicit ExactFloatPrinter(bool &isExact) : isExact(isExact) {}

  void PrintDouble(double value, Generator *generator) const override {
    isExact &= !isLostInText(value);
    std::string text = getShortestText(value);
    // Old parsers refuse a long run of digits as too large an integer.
    if (text.size() > 18 && text.find_first_of(".e") == std::string::npos)
      text += ".0";
    generator->PrintString(text);
  }

  void PrintFloat(float value, Generator *generator) const override {
    isExact &= !isLostInText(value);
    // Parsers read a double and round again, which a few short forms do not
    // survive, and old ones take anything above the largest float as infinite.
    std::string text = getShortestText(value);
    double reread = 0;
    std::from_chars(text.data(), text.data() + text.size(), reread);
    if (std::isfinite(value) &&
        (std::fabs(reread) > std::numeric_limits<float>::max() ||
         static_cast<float>(reread) != value))
      text = getShortestText<double>(value);
    generator->PrintString(text);
  }

private:
  bool &isExact;
};
} // namespace

std::string endian::printProto(const gpb::Message &message, TextStyle style,
                               bool &isExact) {
  gpb::TextFormat::Printer printer;
  printer.SetDefaultFieldValuePrinter(new ExactFloatPrinter(isExact));
  printer.SetSingleLineMode(style == TextStyle::OneLine);
  printer.SetUseShortRepeatedPrimitives(style == TextStyle::OneLine);
  // Text cannot hold them: they would print as numbers, which no parser reads.
  printer.SetHideUnknownFields(true);
  std::string text;
  (void)printer.PrintToString(message, &text); // A string always has room.
  if (style == TextStyle::OneLine && !text.empty())
    text.pop_back();
  return text;
}

void endian::protectNaNs(tf::TensorProto &tensor, DenseElementsAttr values) {
  if (values.getNumElements() > maxProtectedElements ||
      (llvm::none_of(tensor.float_val(), isLostInText<float>) &&
       llvm::none_of(tensor.scomplex_val(), isLostInText<float>) &&
       llvm::none_of(tensor.double_val(), isLostInText<double>) &&
       llvm::none_of(tensor.dcomplex_val(), isLostInText<double>)))
    return;
  tensor.clear_float_val();
  tensor.clear_scomplex_val();
  tensor.clear_double_val();
  tensor.clear_dcomplex_val();
  std::string element = getBytesFromDense(values);
  for (int64_t i = 0, e = values.getNumElements(); i < e; ++i)
    tensor.mutable_tensor_content()->append(element);
}
