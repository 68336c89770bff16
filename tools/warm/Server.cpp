//===- Server.cpp - Forks a warm process for each command -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Server.h"

#if defined(__linux__)

#include "Host/ShutdownBarrier.h"
#include "Protocol.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <string>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <thread>
#include <vector>

using namespace mlir::endian::warm;

namespace {
class Request {
public:
  bool receive(int socket);
  bool hasFingerprint(llvm::StringRef fingerprint) {
    return fingerprint == takeField();
  }

  /// Makes this process like the client's, and returns the command's arguments.
  std::vector<char *> adopt();

private:
  char *takeField() {
    return std::exchange(next, next + std::strlen(next) + 1);
  }
  unsigned takeNumber() { return std::strtoul(takeField(), nullptr, 10); }

  std::vector<char> fields;
  char *next = nullptr;
  llvm::SmallVector<int> descriptors;
};

/// A command that is running, and its client.
struct Job {
  pid_t process;
  int client;
  bool isKilled = false;
};

class Server {
public:
  Server(const char *settings, llvm::function_ref<int(int, char **)> runTool);
  [[noreturn]] void serve();

private:
  void accept();
  void reap();
  [[noreturn]] void runCommand(int client);

  int listener, lifeline;
  std::string fingerprint;
  llvm::function_ref<int(int, char **)> runTool;
  std::vector<Job> jobs;
  sigset_t startingMask;
  pid_t self = getpid();
};
} // namespace

bool Request::receive(int socket) {
  char length[numberSize + 1] = {};
  alignas(cmsghdr) char control[CMSG_SPACE((maxDescriptors + 1) * sizeof(int))];
  iovec data = {length, numberSize};
  msghdr message = {};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = control;
  message.msg_controllen = sizeof(control);
  if (recvmsg(socket, &message, MSG_WAITALL) != ssize_t(numberSize))
    return false;
  cmsghdr *rights = CMSG_FIRSTHDR(&message);
  if (!rights)
    return false;
  descriptors.resize((rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
  std::memcpy(descriptors.data(), CMSG_DATA(rights),
              descriptors.size_in_bytes());
  fields.resize(std::strtoul(length, nullptr, 10));
  next = fields.data();
  return receiveAll(socket, fields.data(), fields.size()) &&
         !fchdir(descriptors.front());
}

std::vector<char *> Request::adopt() {
  umask(takeNumber());
  unsigned ignored = takeNumber();
  for (int number = 1; number != 32; ++number)
    if (ignored >> number & 1)
      std::signal(number, SIG_IGN);

  // The received descriptors first make way, as they may have wanted numbers.
  for (int &descriptor : descriptors)
    close(
        std::exchange(descriptor, fcntl(descriptor, F_DUPFD, maxDescriptors)));
  for (int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    close(standard);
  for (unsigned i = 0, count = takeNumber(); i != count; ++i)
    dup2(descriptors[i + 1], static_cast<int>(takeNumber()));
  for (int descriptor : descriptors)
    close(descriptor);

  std::vector<char *> arguments(takeNumber());
  for (char *&argument : arguments)
    argument = takeField();
  clearenv();
  for (unsigned count = takeNumber(); count; --count)
    putenv(takeField());
  return arguments;
}

Server::Server(const char *settings,
               llvm::function_ref<int(int, char **)> runTool)
    : runTool(runTool) {
  char *rest;
  listener = static_cast<int>(std::strtol(settings, &rest, 10));
  lifeline = static_cast<int>(std::strtol(rest, &rest, 10));
  fingerprint = llvm::StringRef(rest).trim();
  // With one high descriptor open, a fork's table never has to grow, which
  // takes milliseconds in a process that has threads, as qemu does.
  int high = fcntl(lifeline, F_DUPFD, 3 * maxDescriptors);
  if (high >= 0)
    close(std::exchange(lifeline, high));
}

void Server::runCommand(int client) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != self)
    _exit(EXIT_FAILURE);
  close(listener);
  close(lifeline);
  for (const Job &job : jobs)
    close(job.client);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_SETMASK, &startingMask, nullptr);

  Request request;
  bool canRun = request.receive(client) && request.hasFingerprint(fingerprint);
  sendReply(client, canRun ? getpid() : 0);
  if (!canRun)
    _exit(EXIT_FAILURE);
  close(std::exchange(client, fcntl(client, F_DUPFD_CLOEXEC, maxDescriptors)));

  std::vector<char *> arguments = request.adopt();
  int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  int status = runTool(count, arguments.data());

  // Static destructors only free memory, but would all have to be translated.
  // That of the output stream also reports a failed write.
  llvm::outs().flush();
  if (llvm::outs().has_error() || llvm::errs().has_error())
    std::exit(status);
  std::fflush(nullptr);
  // On an ordinary exit qemu frees every translation, which takes as long as a
  // small command. The client reads only this first report of its status.
  sendReply(client, status & 0xff);
  kill(getpid(), SIGKILL);
  _exit(status);
}

void Server::accept() {
  int client = ::accept(listener, nullptr, nullptr);
  if (client < 0)
    return;
  pid_t process = fork();
  if (process == 0)
    runCommand(client);
  if (process > 0)
    return jobs.push_back({process, client});
  sendReply(client, 0);
  close(client);
}

void Server::reap() {
  int status;
  for (pid_t process; (process = waitpid(-1, &status, WNOHANG)) > 0;) {
    auto job = llvm::find_if(jobs, [&](Job j) { return j.process == process; });
    if (job == jobs.end())
      continue;
    sendReply(job->client,
              WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status));
    close(job->client);
    jobs.erase(job);
  }
}

void Server::serve() {
  // SIGCHLD gets through only while the server waits, and then wakes it.
  sigset_t childSignal;
  sigemptyset(&childSignal);
  sigaddset(&childSignal, SIGCHLD);
  sigprocmask(SIG_BLOCK, &childSignal, &startingMask);
  std::signal(SIGCHLD, [](int) {});

  while (true) {
    // A client's socket is watched for its closing only, which needs no flag.
    std::vector<pollfd> events = {{lifeline, POLLIN, 0}, {listener, POLLIN, 0}};
    for (const Job &job : jobs)
      events.push_back({job.isKilled ? -1 : job.client, 0, 0});
    ppoll(events.data(), events.size(), nullptr, &startingMask);

    if (events[0].revents)
      _exit(EXIT_SUCCESS);
    for (auto [job, event] : llvm::zip(jobs, llvm::drop_begin(events, 2)))
      if (event.revents)
        job.isKilled = !kill(job.process, SIGKILL);
    reap();
    if (events[1].revents)
      accept();
  }
}

void mlir::endian::serveIfAsked(llvm::function_ref<void()> warmUp,
                                llvm::function_ref<int(int, char **)> runTool) {
  const char *settings = std::getenv(serverVariable);
  if (!settings)
    return;
  // When its guest first starts a thread, qemu drops all its translations to
  // make them safe for threads. Let that happen here and not in each command.
  std::thread([] {}).join();
  warmUp();
  host::raiseShutdownBarrier();
  Server(settings, runTool).serve();
}

#else

void mlir::endian::serveIfAsked(llvm::function_ref<void()>,
                                llvm::function_ref<int(int, char **)>) {}

#endif // defined(__linux__)
