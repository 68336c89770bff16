//===- OrderClues.cpp - Tells a model's byte order from its numbers -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each constant gives each order a weight, and the weights add up. A number
// counts for an order if it is ordinary in that one and odd in the other, and
// against an order in which it is odd. Numbers that are odd in both orders,
// such as hashes or weights that have decayed, must not outweigh the others, so
// no constant counts much against an order.
//
//===----------------------------------------------------------------------===//

#include "Formats/OrderClues.h"

#include "Formats/Elements.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Endian.h"

using namespace mlir;
using namespace mlir::endian;
using llvm::endianness;

/// How many numbers of a constant are looked at.
static constexpr size_t maxSamples = 128;

/// A unit of weight at least halves the odds that a clue is mere chance.
static constexpr int enoughWeight = 8, proofWeight = 64;
static constexpr int oddNumberWeight = -4, minConstantWeight = -2;

static endianness getOther(endianness order) {
  return order == endianness::big ? endianness::little : endianness::big;
}

ArrayRef<IntegerOperand> endian::getIntegerOperands(StringRef op) {
  static constexpr auto axis = IntegerOperand::Axis,
                        index = IntegerOperand::Index,
                        size = IntegerOperand::Size;
  static constexpr std::pair<IntegerOperand, StringLiteral> lists[] = {
      {{axis, -1}, "concatv2"},
      {{axis, 0}, "concat invertpermutation split"},
      {{axis, 1},
       "all any argmax argmin batchtospacend conjugatetranspose cumprod cumsum "
       "expanddims max mean min prod reduceall reduceany reducemax reducemin "
       "reduceprod reversev2 spacetobatchnd sum transpose"},
      {{axis, 2}, "gatherv2 splitv"},
      {{axis, 3}, "stridedslice"},
      {{index, 0}, "embeddinglookup"},
      {{index, 1},
       "gather gathernd gatherv2 reshape slice splitv stridedslice topkv2"},
      {{index, 2}, "batchtospacend slice"},
      {{size, 0},
       "conv2dbackpropinput conv3dbackpropinputv2 conv3dtranspose empty fill "
       "randomstandardnormal randomuniform randomuniformint "
       "statelessrandomnormalv2 statelessrandomuniformv2 transposeconv "
       "truncatednormal"},
      {{size, 1},
       "broadcastto mirrorpad onehot pad padv2 reshape resizearea "
       "resizebicubic resizebilinear resizenearestneighbor sparsetodense tile"},
      {{size, 2}, "scatternd slice spacetobatchnd"}};
  static const auto byName = [] {
    llvm::StringMap<SmallVector<IntegerOperand, 3>> map;
    for (auto [operand, names] : lists)
      for (StringRef name : llvm::split(names, " "))
        map[name].push_back(operand);
    return map;
  }();

  SmallString<32> name;
  for (char c : op)
    if (c != '_')
      name += llvm::toLower(c);
  auto found = byName.find(name);
  if (found == byName.end())
    return {};
  return found->second;
}

static uint64_t readBits(StringRef bytes, size_t index, unsigned width,
                         endianness order) {
  using namespace llvm::support::endian;
  const char *number = bytes.data() + index * width;
  return width == 2   ? read16(number, order)
         : width == 4 ? read32(number, order)
                      : read64(number, order);
}

static uint64_t getMagnitude(int64_t value) {
  return value < 0 ? -static_cast<uint64_t>(value) : value;
}

void OrderClues::add(const Constant &constant, endianness order, int weight,
                     function_ref<std::string()> getReason) {
  Evidence &evidence = order == endianness::big ? forBig : forLittle;
  evidence.total += weight;
  if (weight > evidence.witnessWeight) {
    evidence.witness = constant;
    evidence.witnessWeight = weight;
    evidence.reason = getReason();
  }
}

void OrderClues::addProof(const Constant &constant, endianness order,
                          StringRef reason) {
  add(constant, order, proofWeight, [&] { return reason.str(); });
}

//===----------------------------------------------------------------------===//
// Numbers
//===----------------------------------------------------------------------===//

namespace {
/// How unlike a model's floats one is. The values are weights.
enum Oddness { Typical = 0, Unusual = 3, Odd = 5 };

/// A type of number that has a byte order.
struct NumberType {
  /// How much it speaks for an order that a number has `bits` in it, and is
  /// `swapped` in the other.
  int weigh(uint64_t bits, uint64_t swapped) const {
    return isFloat() ? weighFloat(bits, swapped) : weighInteger(bits, swapped);
  }
  /// Integers may follow any pattern, so their values alone are never proof.
  int getMaxWeight() const { return isFloat() ? proofWeight : proofWeight / 2; }
  std::string spell(uint64_t bits) const;

  bool isFloat() const { return semantics; }
  Oddness judgeAsFloat(uint64_t bits) const;
  int weighFloat(uint64_t bits, uint64_t swapped) const;
  int weighInteger(uint64_t bits, uint64_t swapped) const;

  unsigned numBits;
  /// Null for an integer.
  const llvm::fltSemantics *semantics;
};
} // namespace

/// Bytes in the wrong order give a random exponent, which for `f32` is typical
/// one time in sixteen, and odd three times in four.
Oddness NumberType::judgeAsFloat(uint64_t bits) const {
  bool isHalf = semantics == &llvm::APFloat::IEEEhalf();
  unsigned exponentBits = isHalf ? 5 : numBits == 64 ? 11 : 8;
  int field =
      (bits >> (numBits - 1 - exponentBits)) & llvm::maxUIntN(exponentBits);
  int exponent = field - llvm::maxIntN(exponentBits);
  if (exponent >= -11 && exponent < 5)
    return Typical;
  if (exponent >= -31 && exponent < (isHalf ? 8 : 33))
    return Unusual;
  return Odd;
}

int NumberType::weighFloat(uint64_t bits, uint64_t swapped) const {
  Oddness own = judgeAsFloat(bits), other = judgeAsFloat(swapped);
  if (own == Odd)
    return oddNumberWeight;
  // Such as 0.5 or 3, whose last bytes are zero.
  bool isRound = (bits & llvm::maxUIntN(numBits / 2)) == 0;
  bool isTelling = isRound && own == Typical && other == Odd;
  int weight = isTelling ? enoughWeight : other - own;
  // Half of all exponents of `f16` are typical.
  return semantics == &llvm::APFloat::IEEEhalf() ? weight / 4 : weight;
}

int NumberType::weighInteger(uint64_t bits, uint64_t swapped) const {
  uint64_t own = getMagnitude(llvm::SignExtend64(bits, numBits)),
           other = getMagnitude(llvm::SignExtend64(swapped, numBits));
  uint64_t small = 1ULL << (numBits / 2), huge = 1ULL << (numBits / 4 * 3);
  // A huge integer may well hold the bits of a float.
  if (own >= huge)
    return judgeAsFloat(bits) == Odd ? oddNumberWeight : 0;
  if (other < huge || judgeAsFloat(swapped) != Odd)
    return 0;
  // A mask or a limit is natural at any size.
  bool isMask = llvm::isPowerOf2_64(other) || llvm::isMask_64(other);
  return own >= small || isMask || numBits == 16 ? 1 : 6;
}

std::string NumberType::spell(uint64_t bits) const {
  if (!isFloat())
    return std::to_string(llvm::SignExtend64(bits, numBits));
  SmallString<16> text;
  llvm::APFloat(*semantics, APInt(numBits, bits))
      .toString(text, /*FormatPrecision=*/6);
  return std::string(text);
}

static std::optional<NumberType> getNumberType(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element))
    element = complex.getElementType();
  if (!element.isIntOrFloat() || element.getIntOrFloatBitWidth() <= 8)
    return std::nullopt;
  auto real = dyn_cast<FloatType>(element);
  return NumberType{element.getIntOrFloatBitWidth(),
                    real ? &real.getFloatSemantics() : nullptr};
}

/// A number's bits as little-endian, and as big-endian.
using Sample = std::pair<uint64_t, uint64_t>;

/// Different numbers from all over `bytes`, on which the order has an effect.
static SmallVector<Sample> takeSamples(StringRef bytes, unsigned width) {
  SmallVector<Sample> samples;
  size_t count = bytes.size() / width;
  for (size_t i = 0; i < count; i += llvm::divideCeil(count, maxSamples)) {
    uint64_t little = readBits(bytes, i, width, endianness::little),
             big = readBits(bytes, i, width, endianness::big);
    if (little != big)
      samples.emplace_back(little, big);
  }
  llvm::sort(samples);
  samples.erase(std::unique(samples.begin(), samples.end()), samples.end());
  return samples;
}

void OrderClues::addNumbers(const Constant &constant) {
  std::optional<NumberType> type = getNumberType(constant.element);
  if (!type)
    return;
  SmallVector<Sample> samples = takeSamples(constant.bytes, type->numBits / 8);
  if (!seen.insert(llvm::hash_value(ArrayRef(samples))).second)
    return;
  for (endianness order : {endianness::little, endianness::big}) {
    int sum = 0, bestWeight = 0;
    Sample best;
    for (auto [bits, swapped] : samples) {
      if (order == endianness::big)
        std::swap(bits, swapped);
      int weight = type->weigh(bits, swapped);
      sum += weight;
      if (weight > bestWeight) {
        bestWeight = weight;
        best = {bits, swapped};
      }
    }
    add(constant, order,
        std::clamp(sum, minConstantWeight, type->getMaxWeight()), [&] {
          return "it has " + type->spell(best.second) + ", which would be " +
                 type->spell(best.first) + " in the other byte order";
        });
  }
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

static SmallVector<int64_t> readIntegers(StringRef bytes, unsigned width,
                                         endianness order) {
  SmallVector<int64_t> values(std::min(bytes.size() / width, maxSamples));
  for (auto [index, value] : llvm::enumerate(values))
    value = llvm::SignExtend64(readBits(bytes, index, width, order), 8 * width);
  return values;
}

/// No value may exceed `limit`, unless that is 0.
static bool fitsRole(ArrayRef<int64_t> values, IntegerOperand::Role role,
                     uint64_t limit) {
  constexpr uint64_t maxAxis = 255, maxElements = 1ULL << 47;
  limit = role == IntegerOperand::Axis ? maxAxis : limit ? limit : maxElements;
  uint64_t product = 1;
  for (int64_t value : values) {
    if (getMagnitude(value) > limit ||
        (role == IntegerOperand::Size && value < -1))
      return false;
    if (role == IntegerOperand::Size && value > 0)
      product = llvm::SaturatingMultiply<uint64_t>(product, value);
  }
  return product <= maxElements;
}

/// A few of `values`, among them the one at `index`.
static std::string spellIntegers(ArrayRef<int64_t> values, size_t index) {
  constexpr size_t maxShown = 4;
  size_t first = index < maxShown ? 0 : index;
  std::string text = first ? "[..., " : "[";
  llvm::raw_string_ostream os(text);
  llvm::interleaveComma(values.drop_front(first).take_front(maxShown), os);
  return text + (values.size() > first + maxShown ? ", ...]" : "]");
}

/// How much it speaks for an order that an operand has `values` in it, and is
/// `swapped` in the other.
static int weighOperand(ArrayRef<int64_t> values, ArrayRef<int64_t> swapped,
                        unsigned numBits, IntegerOperand::Role role,
                        uint64_t elements) {
  constexpr uint64_t usualLimit = 1 << 20, oddLimit = 1 << 24;
  // These stand for the ends of a slice, and are -129 and 128 if swapped.
  if (llvm::is_contained(swapped, llvm::maxIntN(numBits)) ||
      (role == IntegerOperand::Index &&
       llvm::is_contained(swapped, llvm::minIntN(numBits))) ||
      !fitsRole(values, role, elements ? elements : usualLimit))
    return 0;
  if (!fitsRole(swapped, role, elements))
    return proofWeight;
  if (elements || fitsRole(swapped, role, oddLimit - 1))
    return 0;
  // A flat buffer may well be that long.
  bool isRoundLength = swapped.size() == 1 && llvm::isPowerOf2_64(swapped[0]);
  return isRoundLength ? 0 : enoughWeight;
}

void OrderClues::addOperand(const Constant &constant, StringRef op,
                            IntegerOperand::Role role, uint64_t elements) {
  if (!constant.element.isInteger(32) && !constant.element.isInteger(64))
    return;
  unsigned width = getComponentBytes(constant.element);
  for (endianness order : {endianness::little, endianness::big}) {
    SmallVector<int64_t> values = readIntegers(constant.bytes, width, order),
                         swapped = readIntegers(constant.bytes, width,
                                                getOther(order));
    add(constant, order,
        weighOperand(values, swapped, 8 * width, role, elements), [&] {
          size_t index =
              std::mismatch(values.begin(), values.end(), swapped.begin())
                  .first -
              values.begin();
          return ("'" + op + "' gets " + spellIntegers(swapped, index) +
                  " from it, which would be " + spellIntegers(values, index) +
                  " in the other byte order")
              .str();
        });
  }
}

//===----------------------------------------------------------------------===//
// The verdict
//===----------------------------------------------------------------------===//

bool OrderClues::Evidence::hasProof() const {
  return witnessWeight >= proofWeight;
}

bool OrderClues::contradicts(endianness assumed) const {
  const Evidence &own = getEvidence(assumed),
                 &other = getEvidence(getOther(assumed));
  if (own.hasProof() || other.hasProof())
    return other.hasProof();
  return other.total >= enoughWeight + 2 * std::max<int64_t>(own.total, 0);
}

endianness OrderClues::guess(endianness fallback) const {
  if (contradicts(fallback))
    return getOther(fallback);
  const Evidence &own = getEvidence(fallback),
                 &other = getEvidence(getOther(fallback));
  bool leansAway =
      !own.hasProof() && other.total > std::max<int64_t>(own.total, 0);
  return leansAway ? getOther(fallback) : fallback;
}

const OrderClues::Constant &OrderClues::getWitness(endianness assumed) const {
  return getEvidence(getOther(assumed)).witness;
}

LogicalResult OrderClues::refuse(InFlightDiagnostic error, endianness assumed,
                                 std::optional<StringRef> conversion,
                                 StringRef file,
                                 const ReadOptions &options) const {
  constexpr size_t maxNameBytes = 200;
  const Evidence &evidence = getEvidence(getOther(assumed));
  error << "constant '" << evidence.witness.name.take_front(maxNameBytes)
        << (assumed == endianness::big ? "' looks little-endian already: "
                                       : "' looks big-endian: ")
        << evidence.reason << "; if it is not, give " << options.trustOption;
  if (!conversion)
    return error << "; other constants are in the other order, so no "
                    "conversion gives all the right values";
  if (!options.spellCommand)
    return error;
  // The command comes last, so that the rest of the line can be pasted.
  return error << (conversion->empty()
                       ? "; otherwise the file needs no conversion, and this "
                         "reads it: "
                       : "; otherwise convert the file to little-endian: ")
               << options.spellCommand(*conversion, file);
}
