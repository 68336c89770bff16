//===- Process.cpp - What the kernel knows of this process ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Process.h"

#include <algorithm>
#include <dirent.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>

using namespace mlir::endian;

std::vector<int> warm::listDescriptors() {
  std::vector<int> descriptors;
  DIR *folder = opendir("/proc/self/fd");
  if (!folder)
    return descriptors;
  while (dirent *entry = readdir(folder))
    if (entry->d_name[0] != '.' && std::atoi(entry->d_name) != dirfd(folder))
      descriptors.push_back(std::atoi(entry->d_name));
  closedir(folder);
  std::sort(descriptors.begin(), descriptors.end());
  return descriptors;
}

unsigned warm::countThreads() {
  struct stat status;
  return stat("/proc/self/task", &status) ? 0 : status.st_nlink - 2;
}

std::string warm::describeAllowance() {
  struct {
    rlimit limits[RLIM_NLIMITS];
    cpu_set_t processors;
    long priority;
  } all = {};
  for (int kind = 0; kind != RLIM_NLIMITS; ++kind)
    getrlimit(decltype(RLIMIT_AS)(kind), &all.limits[kind]);
  sched_getaffinity(0, sizeof(all.processors), &all.processors);
  all.priority = getpriority(PRIO_PROCESS, 0);
  return std::string(reinterpret_cast<char *>(&all), sizeof(all));
}

std::string warm::lookUp(const std::vector<std::string> &environment,
                         const std::string &name) {
  for (const std::string &entry : environment)
    if (!entry.compare(0, name.size(), name) && entry[name.size()] == '=')
      return entry.substr(name.size());
  return "";
}
