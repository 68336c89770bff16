# Fits the files that CPack has staged to the Debian system that will get them.

set(usr "${CPACK_TEMPORARY_DIRECTORY}/usr")

# There MLIR is installed, and runs natively, wherever the build had it.
string(REGEX MATCH "/usr/lib/llvm-[0-9]+/bin$" tools "${CPACK_ENDIAN_LLVM_TOOLS_DIR}")
file(GLOB records "${usr}/${CPACK_ENDIAN_HELPER_DIR}/*.stock")
foreach(file IN LISTS records ITEMS "${usr}/${CPACK_ENDIAN_DATA_DIR}/platform.ini")
  file(READ "${file}" text)
  string(REGEX REPLACE " '?/[^\n]*(/usr/lib/llvm-[^'\n]*)'?" " \\1" text "${text}")
  string(REGEX REPLACE "\n(emulator|loader|sysroot) =[^\n]*" "" text "${text}")
  string(REGEX REPLACE "\n(name|reference) =[^\n]*" "\n\\1 = native" text "${text}")
  string(REGEX REPLACE "\n(host_tool_dirs) =[^\n]*" "\n\\1 = ${tools}" text "${text}")
  file(WRITE "${file}" "${text}")
endforeach()
file(GLOB programs "${usr}/bin/*" "${usr}/${CPACK_ENDIAN_HELPER_DIR}/*")
list(FILTER programs EXCLUDE REGEX "\\.stock$")
foreach(file IN LISTS programs)
  if(NOT IS_SYMLINK "${file}")
    file(RPATH_REMOVE FILE "${file}")
  endif()
endforeach()

# What Debian's policy asks of every package.
set(doc "${usr}/share/doc/mlir-endian")
file(READ "${CPACK_RESOURCE_FILE_LICENSE}" licence)
string(REGEX MATCH "---- LLVM Exceptions.*" exceptions "${licence}")
string(TIMESTAMP year %Y UTC)
file(WRITE "${doc}/copyright" "\
Copyright ${year} the contributors to mlir-endian

mlir-endian is under the Apache License v2.0 with LLVM Exceptions. On Debian, that
licence is in /usr/share/common-licenses/Apache-2.0.

${exceptions}")
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${doc}/changelog" "\
mlir-endian (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Package version ${CPACK_PACKAGE_VERSION} with CPack.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
file(GLOB pages "${usr}/share/man/man1/*")
execute_process(COMMAND gzip -9n "${doc}/changelog" ${pages} COMMAND_ERROR_IS_FATAL ANY)
configure_file("${CMAKE_CURRENT_LIST_DIR}/lintian-overrides"
  "${usr}/share/lintian/overrides/mlir-endian" COPYONLY)
# The builder's umask must not show.
execute_process(COMMAND chmod -R u=rwX,go=rX "${usr}" COMMAND_ERROR_IS_FATAL ANY)
