//===- LoadedFiles.cpp - The files of this process ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/LoadedFiles.h"

using namespace mlir::endian;
using llvm::StringRef;
using FileVisitor = llvm::function_ref<void(const host::LoadedFile &)>;

#ifdef __linux__

#include "mlir-endian/BlobMemory.h"

#include "llvm/Support/MathExtras.h"

#include <link.h>
#include <sys/auxv.h>

static void readNotes(StringRef segment, size_t alignment,
                      host::LoadedFile &file) {
  while (segment.size() >= sizeof(ElfW(Nhdr))) {
    const auto &note = *reinterpret_cast<const ElfW(Nhdr) *>(segment.data());
    StringRef owner = segment.substr(sizeof(note), note.n_namesz).rtrim('\0');
    size_t start = llvm::alignTo(sizeof(note) + note.n_namesz, alignment);
    if (owner == MLIR_ENDIAN_NOTE_OWNER)
      file.notes.push_back(note.n_type);
    else if (owner == "GNU" && note.n_type == NT_GNU_BUILD_ID)
      file.buildID = segment.substr(start, note.n_descsz);
    segment = segment.substr(llvm::alignTo(start + note.n_descsz, alignment));
  }
}

static StringRef readSymbolNames(StringRef segment, uintptr_t base) {
  uintptr_t address = 0, size = 0;
  for (const auto *entry = reinterpret_cast<const ElfW(Dyn) *>(segment.data());
       entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB)
      address = entry->d_un.d_ptr;
    else if (entry->d_tag == DT_STRSZ)
      size = entry->d_un.d_val;
  }
  // The loader relocates this address in some files, and not in others.
  if (address < base)
    address += base;
  return {reinterpret_cast<const char *>(address), size};
}

static host::LoadedFile describeFile(const dl_phdr_info &info) {
  static char ownData;
  host::LoadedFile file;
  file.path = info.dlpi_name;
  // Unlike /proc/self/exe, this is the program even if a loader started it.
  if (file.path.empty())
    file.path = reinterpret_cast<const char *>(getauxval(AT_EXECFN));
  for (const auto &header : llvm::ArrayRef(info.dlpi_phdr, info.dlpi_phnum)) {
    StringRef segment(
        reinterpret_cast<const char *>(info.dlpi_addr + header.p_vaddr),
        header.p_memsz);
    if (header.p_type == PT_NOTE)
      readNotes(segment, header.p_align == 8 ? 8 : 4, file);
    else if (header.p_type == PT_DYNAMIC)
      file.symbolNames = readSymbolNames(segment, info.dlpi_addr);
    else if (header.p_type != PT_LOAD)
      continue;
    else if ((header.p_flags & (PF_R | PF_W)) == PF_R)
      file.readOnlySegments.push_back(segment);
    else if (segment.begin() <= &ownData && &ownData < segment.end())
      file.hasOurCode = true;
  }
  return file;
}

void host::forEachLoadedFile(FileVisitor visit) {
  dl_iterate_phdr(
      [](dl_phdr_info *info, size_t, void *visit) {
        (*static_cast<FileVisitor *>(visit))(describeFile(*info));
        return 0;
      },
      &visit);
}

host::LoadCounts host::getLoadCounts() {
  LoadCounts counts;
  dl_iterate_phdr(
      [](dl_phdr_info *info, size_t, void *counts) {
        *static_cast<LoadCounts *>(counts) = {info->dlpi_adds, info->dlpi_subs};
        return 1;
      },
      &counts);
  return counts;
}

#else

void host::forEachLoadedFile(FileVisitor visit) {
  LoadedFile file;
  file.path = "this program";
  file.hasOurCode = true;
  visit(file);
}

host::LoadCounts host::getLoadCounts() { return {1, 0}; }

#endif
