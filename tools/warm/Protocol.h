//===- Protocol.h - What the warm client and server say ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The two ends may differ in byte order, so everything is text.
//
// A request is a series of fields, each ended by a zero byte:
//   - the client's fingerprint;
//   - its umask, and the set of signals that it ignores, in decimal;
//   - how many descriptors it has open, and the number of each;
//   - how many arguments there are, and each of them;
//   - how many variables its environment has, and each of them.
// It follows its own length, in `numberSize` bytes. With those bytes come the
// working folder and the open descriptors, as SCM_RIGHTS.
//
// Each reply is `numberSize` bytes. The first is the command's process ID, or 0
// if the command has to run cold. The second is its exit status, or its signal
// negated.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_WARM_PROTOCOL_H
#define ENDIAN_WARM_PROTOCOL_H

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <sys/socket.h>
#include <unistd.h>

namespace mlir::endian::warm {

/// Gives a server "<listening socket> <lifeline> <fingerprint>". It ends when
/// the lifeline, a pipe, is closed.
inline constexpr char serverVariable[] = "MLIR_ENDIAN_WARM_SERVER";

/// A command inherits the descriptors below this number.
inline constexpr int maxDescriptors = 128;

inline constexpr size_t numberSize = 16;

inline bool receiveAll(int socket, char *data, size_t size) {
  while (size) {
    ssize_t count = read(socket, data, size);
    if (count < 0 && errno == EINTR)
      continue;
    if (count <= 0)
      return false;
    data += count;
    size -= count;
  }
  return true;
}

inline void sendReply(int socket, int number) {
  char text[numberSize] = {};
  std::snprintf(text, sizeof(text), "%d", number);
  send(socket, text, sizeof(text), MSG_NOSIGNAL);
}

inline bool receiveReply(int socket, int &number) {
  char text[numberSize + 1] = {};
  bool isWhole = receiveAll(socket, text, numberSize);
  number = std::atoi(text);
  return isWhole;
}

} // namespace mlir::endian::warm

#endif // ENDIAN_WARM_PROTOCOL_H
