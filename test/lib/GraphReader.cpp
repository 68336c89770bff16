//===- GraphReader.cpp - Reads constants as TensorFlow's tools do ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prints each tensor's values with their file and line, and refuses one op.
// Like an old TensorFlow it takes `tensor_content` to be in host order. With
// SWAPS_CONTENT it takes it to be little-endian, like a new one.
//
//===----------------------------------------------------------------------===//

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iostream>

using namespace google::protobuf::io;

template <typename T>
static void printContent(std::string bytes) {
  for (size_t i = 0; i + sizeof(T) <= bytes.size(); i += sizeof(T)) {
#if SWAPS_CONTENT && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    std::reverse(&bytes[i], &bytes[i + sizeof(T)]);
#endif
    T value;
    std::memcpy(&value, &bytes[i], sizeof(T));
    std::cout << ' ' << value;
  }
}

/// Prints the number, or the list of them, that comes next.
static void printTypedValues(Tokenizer &tokens) {
  bool isList = tokens.current().text == "[";
  for (std::string number; tokens.current().text != "]"; tokens.Next()) {
    if (tokens.current().text == "-") {
      number = "-";
    } else if (tokens.current().type != Tokenizer::TYPE_SYMBOL) {
      std::cout << ' ' << std::stod(number + tokens.current().text);
      number.clear();
      if (!isList)
        return;
    }
  }
}

int main(int argc, char **argv) {
  std::string path = "<stdin>";
  std::ifstream input;
  std::ofstream output;
  std::streambuf *terminal = std::cout.rdbuf();
  for (int i = 1; i < argc; ++i) {
    if (argv[i] == std::string("-o") && ++i < argc) {
      if (argv[i] != std::string("-") && (output.open(argv[i]), output))
        std::cout.rdbuf(output.rdbuf());
    } else if (argv[i][0] != '-') {
      input.open(path = argv[i]);
    }
  }
  IstreamInputStream stream(input.is_open() ? &input : &std::cin);
  // The tests' graphs have no lexical errors to collect.
  Tokenizer tokens(&stream, nullptr);
  tokens.set_comment_style(Tokenizer::SH_COMMENT_STYLE);

  int status = 0;
  for (std::string dtype; tokens.Next();) {
    if (tokens.current().text != ":")
      continue;
    std::string field = tokens.previous().text;
    std::string place = path + ":" + std::to_string(tokens.previous().line + 1);
    tokens.Next();
    if (field == "dtype") {
      dtype = tokens.current().text;
    } else if (field == "op" && tokens.current().text == "\"Missing\"") {
      std::cerr << place << ": error: no such op\n";
      status = 3;
    } else if (field == "tensor_content") {
      std::string bytes;
      for (; tokens.current().type == Tokenizer::TYPE_STRING; tokens.Next())
        Tokenizer::ParseStringAppend(tokens.current().text, &bytes);
      std::cout << place << ":";
      (dtype == "DT_FLOAT"   ? printContent<float>
       : dtype == "DT_INT16" ? printContent<int16_t>
                             : printContent<int32_t>)(bytes);
      std::cout << std::endl;
    } else if (field == "int_val" || field == "float_val") {
      std::cout << place << ":";
      printTypedValues(tokens);
      std::cout << std::endl;
    }
  }
  std::cout.rdbuf(terminal);
  return status;
}
