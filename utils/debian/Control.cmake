# CPack reads this for each generator. It sets the fields of a Debian package.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

# Debian's packages may be installed, or unpacked by `mlir-endian setup`.
if(NOT CPACK_ENDIAN_LLVM_TOOLS_DIR MATCHES "/usr/lib/llvm-([0-9]+)/bin$")
  message(FATAL_ERROR "A .deb depends on Debian's MLIR, but this build has the one "
    "in ${CPACK_ENDIAN_LLVM_TOOLS_DIR}. Build against Debian's, or use -G TGZ.")
endif()
set(llvm ${CMAKE_MATCH_1})

execute_process(
  COMMAND dpkg-architecture "-t${CPACK_ENDIAN_MULTIARCH}" -qDEB_HOST_ARCH
  OUTPUT_VARIABLE CPACK_DEBIAN_PACKAGE_ARCHITECTURE OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)

set(depends python3 mlir-${llvm}-tools llvm-${llvm}-tools)
if(CPACK_ENDIAN_CROSSCOMPILING)
  # dpkg-shlibdeps knows only this machine's libraries. MLIR's tools need all of
  # ours but protobuf, whose package is named after the library.
  list(APPEND depends libc6)
  file(GLOB libraries "${CPACK_ENDIAN_BINARY_DIR}/lib/*.so")
  execute_process(COMMAND "${CPACK_ENDIAN_OBJDUMP}" -p ${libraries}
    OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  if(headers MATCHES "NEEDED +libprotobuf\\.so\\.([0-9]+)")
    list(APPEND depends libprotobuf${CMAKE_MATCH_1})
  endif()
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3-psutil)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libmlir-${llvm}-dev, libprotobuf-dev")

# The static helpers contain the C library, whose licence asks for its source. A sysroot
# that `mlir-endian setup` unpacked lists its packages.
set(unpacked "${CPACK_ENDIAN_SYSROOT}/usr/share/doc/packages.txt")
if(EXISTS "${unpacked}")
  file(STRINGS "${unpacked}" libc REGEX "^libc6-dev ")
else()
  execute_process(
    COMMAND dpkg-query --show "--showformat=libc6-dev \${Version}"
      "libc6-dev:${CPACK_DEBIAN_PACKAGE_ARCHITECTURE}"
    OUTPUT_VARIABLE libc COMMAND_ERROR_IS_FATAL ANY)
endif()
string(REGEX REPLACE "^libc6-dev ([^ ]+).*" "\\1" glibc "${libc}")
# A rebuild's suffix is no part of the source's version.
string(REGEX REPLACE "\\+b[0-9]+$" "" glibc "${glibc}")
# CPack has no variable for this field.
string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS "\nBuilt-Using: glibc (= ${glibc})")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
  "${CMAKE_CURRENT_LIST_DIR}/postinst" "${CMAKE_CURRENT_LIST_DIR}/prerm")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/Stage.cmake")
