//===- Protocol.cpp - What client, keeper and worker say ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Protocol.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

using namespace mlir::endian;
using namespace mlir::endian::warm;

/// A message starts with its length, in this many characters.
static constexpr size_t lengthSize = 16;

static int openSocket(const std::string &path,
                      int (*attach)(int, const sockaddr *, socklen_t)) {
  size_t slash = path.rfind('/');
  int folder = open(path.substr(0, slash).c_str(), O_PATH | O_CLOEXEC);
  sockaddr_un address = {AF_UNIX, {}};
  ("/proc/self/fd/" + std::to_string(folder) + path.substr(slash))
      .copy(address.sun_path, sizeof(address.sun_path) - 1);
  int result = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (attach(result, reinterpret_cast<sockaddr *>(&address), sizeof(address))) {
    close(result);
    result = -1;
  }
  close(folder);
  return result;
}

int warm::listenAt(const std::string &path) {
  unlink(path.c_str());
  return openSocket(path, [](int fd, const sockaddr *address, socklen_t size) {
    return bind(fd, address, size) ? -1 : listen(fd, SOMAXCONN);
  });
}

int warm::connectTo(const std::string &path) {
  return openSocket(path, connect);
}

bool warm::sendMessage(int socket, const Message &message) {
  std::string text(lengthSize, 0);
  for (const std::string &field : message)
    (text += field) += '\0';
  std::to_string(text.size() - lengthSize).copy(text.data(), lengthSize);
  return send(socket, text.data(), text.size(), MSG_NOSIGNAL) ==
         ssize_t(text.size());
}

static bool receiveText(int socket, std::string &text) {
  for (size_t done = 0; done != text.size();) {
    ssize_t count = TEMP_FAILURE_RETRY(
        read(socket, text.data() + done, text.size() - done));
    if (count <= 0)
      return false;
    done += count;
  }
  return true;
}

Message warm::receiveMessage(int socket) {
  std::string text(lengthSize, 0);
  if (!receiveText(socket, text))
    return {};
  text.resize(std::strtoul(text.c_str(), nullptr, 10));
  if (!receiveText(socket, text))
    return {};
  Message message;
  for (size_t at = 0; at < text.size(); at += message.back().size() + 1)
    message.emplace_back(text.c_str() + at);
  return message;
}

namespace {
/// A byte that carries one descriptor, so that any number can be passed.
struct Parcel {
  Parcel() {
    header.msg_iov = &data;
    header.msg_iovlen = 1;
    header.msg_control = control;
    header.msg_controllen = sizeof(control);
  }

  char byte = 0;
  iovec data = {&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr header = {};
};
} // namespace

static bool sendDescriptor(int socket, int descriptor) {
  Parcel parcel;
  cmsghdr *rights = CMSG_FIRSTHDR(&parcel.header);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(sizeof(int));
  std::memcpy(CMSG_DATA(rights), &descriptor, sizeof(int));
  return sendmsg(socket, &parcel.header, MSG_NOSIGNAL) == 1;
}

static bool receiveDescriptor(int socket, int &descriptor) {
  Parcel parcel;
  if (recvmsg(socket, &parcel.header, 0) != 1)
    return false;
  cmsghdr *rights = CMSG_FIRSTHDR(&parcel.header);
  if (rights)
    std::memcpy(&descriptor, CMSG_DATA(rights), sizeof(int));
  return rights;
}

bool Request::send(int socket) const {
  Message head;
  for (unsigned value : {fileMask, ignoredSignals, blockedSignals})
    head.push_back(std::to_string(value));
  for (int number : numbers)
    head.push_back(std::to_string(number));
  bool isSent = sendMessage(socket, head) && sendMessage(socket, arguments) &&
                sendMessage(socket, environment) &&
                sendDescriptor(socket, folder);
  for (int descriptor : descriptors)
    isSent = isSent && sendDescriptor(socket, descriptor);
  return isSent;
}

bool Request::receive(int socket) {
  Message head = receiveMessage(socket);
  if (head.empty())
    return false;
  auto field = head.begin();
  for (unsigned *value : {&fileMask, &ignoredSignals, &blockedSignals})
    *value = std::stoul(*field++);
  for (; field != head.end(); ++field)
    numbers.push_back(std::stoi(*field));
  arguments = receiveMessage(socket);
  environment = receiveMessage(socket);
  descriptors.resize(numbers.size(), -1);
  bool isWhole = receiveDescriptor(socket, folder);
  for (int &descriptor : descriptors)
    isWhole = isWhole && receiveDescriptor(socket, descriptor);
  return isWhole;
}

void Request::closeFiles() const {
  close(folder);
  for (int descriptor : descriptors)
    close(descriptor);
}
