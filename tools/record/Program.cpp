//===- Program.cpp - What a file that is to be started is -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Program.h"

#include "State.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace mlir::endian::record;
namespace fs = std::filesystem;

Program::Program(const std::string &given) {
  std::error_code error;
  fs::path whole = fs::absolute(given, error);
  path = fs::canonical(whole.parent_path(), error) / whole.filename();
  realPath = fs::canonical(path, error);
  int file = open(given.c_str(), O_RDONLY);
  fstat(file, &status);
  void *start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (start != MAP_FAILED)
    content = std::string_view(static_cast<char *>(start), status.st_size);
}

Program::~Program() {
  munmap(const_cast<char *>(content.data()), content.size());
}

std::string Program::getProcessor() const {
  if (content.size() < 20 || content.substr(0, 4) != "\177ELF")
    return "";
  char text[9];
  auto byte = [&](size_t at) { return static_cast<uint8_t>(content[at]); };
  std::snprintf(text, sizeof(text), "%02x%02x%02x%02x", byte(4), byte(5),
                byte(18), byte(19));
  return text;
}

bool Program::isBigEndian() const {
  return !getProcessor().empty() && content[5] == 2;
}

Words Program::getInterpreter() const {
  if (content.substr(0, 2) != "#!")
    return {};
  std::string_view line = content.substr(2, content.find('\n') - 2);
  Words words = split(line, " \t");
  if (words.size() > 2) {
    // The kernel makes one argument of the rest.
    line.remove_prefix(line.find(words[0]) + words[0].size());
    line.remove_prefix(line.find_first_not_of(" \t"));
    words = {words[0],
             std::string(line.substr(0, line.find_last_not_of(" \t") + 1))};
  }
  return words;
}

const fs::path &Program::getLastingPath() const {
  return path.filename() == realPath.filename() ? realPath : path;
}

std::string Program::identify() const {
  return getLastingPath().native() + ' ' + identifyContent(status);
}

bool Program::isNewerThan(const fs::path &other) const {
  struct stat file;
  return !stat(other.c_str(), &file) &&
         inNanoseconds(status.st_ctim) >= inNanoseconds(file.st_ctim);
}

bool Program::mentions(const Words &texts) const {
  return std::any_of(texts.begin(), texts.end(), [&](const std::string &text) {
    return memmem(content.data(), content.size(), text.data(), text.size());
  });
}

uint64_t Program::readNumber(uint64_t offset, unsigned size) const {
  if (offset > content.size() || size > content.size() - offset)
    return 0;
  uint64_t number = 0;
  for (unsigned i = 0; i != size; ++i) {
    uint64_t at = offset + (content[5] == 2 ? i : size - 1 - i);
    number = number << 8 | static_cast<uint8_t>(content[at]);
  }
  return number;
}

std::string Program::describeLibraries() const {
  // The offsets and sizes are those of 64-bit ELF.
  constexpr uint64_t dynamicType = 6, needed = 1, rpath = 15, runpath = 29;
  std::string description = getProcessor();
  if (description.empty() || content[4] != 2)
    return "";
  auto findSection = [&](uint64_t index) {
    return readNumber(40, 8) + index * readNumber(58, 2);
  };
  for (uint64_t index = 0; index != readNumber(60, 2); ++index) {
    uint64_t section = findSection(index);
    if (readNumber(section + 4, 4) != dynamicType)
      continue;
    uint64_t names =
        readNumber(findSection(readNumber(section + 40, 4)) + 24, 8);
    uint64_t entry = readNumber(section + 24, 8);
    for (; uint64_t tag = readNumber(entry, 8); entry += 16) {
      uint64_t at = names + readNumber(entry + 8, 8);
      if ((tag == needed || tag == rpath || tag == runpath) &&
          at < content.size())
        (description += '\0') +=
            content.substr(at, content.find('\0', at) - at);
    }
  }
  if (description.find("ORIGIN") != std::string::npos)
    description += realPath.parent_path();
  return description;
}
