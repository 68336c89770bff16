//===- Client.cpp - Has a warm server run one command ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// warm-client run SOCKET N COMMAND...
//   Stands in for COMMAND, whose first N words are the emulator. Runs it cold
//   if the server cannot. $MLIR_ENDIAN_WARM_SUFFIX is appended to SOCKET, since
//   a suite that changes the fingerprint has servers of its own.
// warm-client start SOCKET_FD LIFELINE_FD COMMAND...
//   Waits for a first client, then becomes the server COMMAND.
//
//===----------------------------------------------------------------------===//

#include "Protocol.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <string>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <vector>

using namespace mlir::endian::warm;

static constexpr int numSignals = 32;

[[noreturn]] static void become(char **command) {
  execvp(command[0], command);
  std::perror(command[0]);
  _exit(127);
}

/// What takes effect as a process starts, so that a fork cannot change it.
static std::string getFingerprint() {
  std::string text;
  for (auto kind : {RLIMIT_AS, RLIMIT_CORE, RLIMIT_CPU, RLIMIT_DATA,
                    RLIMIT_FSIZE, RLIMIT_NOFILE, RLIMIT_STACK}) {
    rlimit limit;
    getrlimit(kind, &limit);
    text += std::to_string(limit.rlim_cur) + ',';
  }
  size_t variables = 0;
  for (char **variable = environ; *variable; ++variable)
    for (const char *prefix : {"LD_", "QEMU_", "GLIBC_", "MALLOC_",
                               "MLIR_ENDIAN_KEEP_CODE", "MLIR_ENDIAN_STOCK"})
      if (!std::strncmp(*variable, prefix, std::strlen(prefix)))
        variables += std::hash<std::string_view>()(*variable);
  return text + std::to_string(variables);
}

static int start(char **arguments) {
  pollfd events[] = {{std::atoi(arguments[0]), POLLIN, 0},
                     {std::atoi(arguments[1]), POLLIN, 0}};
  if (poll(events, 2, -1) < 0 || events[1].revents)
    return 0;
  std::string value = std::string(arguments[0]) + ' ' + arguments[1] + ' ';
  setenv(serverVariable, (value + getFingerprint()).c_str(), 1);
  for (int number = 1; number != numSignals; ++number)
    std::signal(number, SIG_DFL);
  become(arguments + 2);
}

static bool isIgnored(int number) {
  struct sigaction action;
  return !sigaction(number, nullptr, &action) && action.sa_handler == SIG_IGN;
}

static std::string makeRequest(const std::vector<int> &open, char **arguments) {
  std::string request(numberSize, 0);
  auto add = [&](const std::string &field) { (request += field) += '\0'; };
  add(getFingerprint());
  mode_t mask = umask(0);
  umask(mask);
  add(std::to_string(mask));
  unsigned ignored = 0;
  for (int number = 1; number != numSignals; ++number)
    ignored |= unsigned(isIgnored(number)) << number;
  add(std::to_string(ignored));
  add(std::to_string(open.size()));
  for (int descriptor : open)
    add(std::to_string(descriptor));
  for (char **list : {arguments, environ}) {
    size_t count = 0;
    while (list[count])
      ++count;
    add(std::to_string(count));
    for (size_t i = 0; i != count; ++i)
      add(list[i]);
  }
  std::snprintf(request.data(), numberSize, "%u",
                unsigned(request.size() - numberSize));
  return request;
}

static bool sendRequest(int server, std::string request,
                        const std::vector<int> &descriptors) {
  size_t size = descriptors.size() * sizeof(int);
  std::vector<char> control(CMSG_SPACE(size));
  iovec data = {request.data(), request.size()};
  msghdr message = {};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = control.data();
  message.msg_controllen = control.size();
  cmsghdr *rights = CMSG_FIRSTHDR(&message);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(size);
  std::memcpy(CMSG_DATA(rights), descriptors.data(), size);
  return sendmsg(server, &message, MSG_NOSIGNAL) == ssize_t(request.size());
}

/// The harness says so, and repeats a test that this has spoilt. A message here
/// would end up in the command's output.
static void reportDeath(const std::string &socketPath) {
  close(creat((socketPath + ".dead").c_str(), 0600));
}

static volatile std::sig_atomic_t commandID;

static int dieOf(int number) {
  // The command has left its own core file, if one was wanted.
  rlimit noCore = {0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  std::signal(number, SIG_DFL);
  std::raise(number);
  return 128 + number;
}

/// mlir-opt's help lists the dialects that it had before it read its options,
/// and a server has read its own already.
static bool asksForHelp(char **command) {
  for (; *command; ++command) {
    std::string_view name = *command;
    size_t dashes = name.find_first_not_of('-');
    if ((dashes == 1 || dashes == 2) &&
        (name.substr(dashes) == "h" || name.substr(dashes, 4) == "help"))
      return true;
  }
  return false;
}

static int run(std::string socketPath, int emulatorSize, char **command) {
  if (asksForHelp(command + emulatorSize))
    become(command);
  if (const char *suffix = std::getenv("MLIR_ENDIAN_WARM_SUFFIX"))
    socketPath += suffix;

  std::vector<int> descriptors;
  for (int descriptor = 0; descriptor != maxDescriptors; ++descriptor)
    if (fcntl(descriptor, F_GETFD) == 0)
      descriptors.push_back(descriptor);
  std::string request = makeRequest(descriptors, command + emulatorSize);
  descriptors.insert(descriptors.begin(), open(".", O_PATH | O_CLOEXEC));

  sockaddr_un address = {};
  address.sun_family = AF_UNIX;
  socketPath.copy(address.sun_path, sizeof(address.sun_path) - 1);
  int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  int reply = 0;
  if (connect(server, reinterpret_cast<sockaddr *>(&address),
              sizeof(address)) ||
      !sendRequest(server, std::move(request), descriptors) ||
      !receiveReply(server, reply))
    reportDeath(socketPath);
  if (reply <= 0)
    become(command);

  // If this process is killed outright, the server sees the socket close.
  commandID = reply;
  for (int number : {SIGABRT, SIGALRM, SIGBUS, SIGHUP, SIGINT, SIGQUIT, SIGSEGV,
                     SIGTERM, SIGUSR1, SIGUSR2})
    if (!isIgnored(number))
      std::signal(number, [](int received) { kill(commandID, received); });
  if (!receiveReply(server, reply)) {
    reportDeath(socketPath);
    return dieOf(SIGKILL);
  }
  return reply < 0 ? dieOf(-reply) : reply;
}

int main(int argc, char **argv) {
  if (argc > 4 && !std::strcmp(argv[1], "start"))
    return start(argv + 2);
  if (argc > 4 && !std::strcmp(argv[1], "run") &&
      unsigned(std::atoi(argv[3])) < unsigned(argc - 4))
    return run(argv[2], std::atoi(argv[3]), argv + 4);
  std::fputs("warm-client is for the use of 'mlir-endian lit'\n", stderr);
  return 2;
}
