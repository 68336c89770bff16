# What shows that code touches the bytes of a resource blob. BlobCode.cpp applies
# this to the files of a process, and `mlir-endian build` to the objects of a link.
# It holds for MLIR 19 to 24, as test/Loader/upstream-libraries.test checks.

# The functions of C++ and of C, and the types of blob managers and handles.
string(JOIN "|" blob_names
  "DenseResourceElementsAttr(BaseI.E)?(3get|7getData|12getRawHandle|16tryGetAsArrayRef)"
  "ResourceElementsAttrGet"
  "DialectResourceBlob")

# Upstream's libraries that have such names. They all mean the host's order.
set(upstream_libraries MLIR MLIRArithToLLVM MLIRArithToSPIRV MLIRAsmParser
  MLIRCAPIIR MLIRIR MLIRTargetLLVMIRExport MLIRTestDialect MLIRTosaDialect
  MLIRTosaTransforms)

set_property(GLOBAL PROPERTY ENDIAN_BLOB_NAMES "${blob_names}")
set_property(GLOBAL PROPERTY ENDIAN_UPSTREAM_LIBRARIES "${upstream_libraries}")

set(files mlir-opt mlir-minimal-opt mlir-minimal-opt-canonicalize)
list(TRANSFORM files PREPEND "${LLVM_TOOLS_BINARY_DIR}/")
foreach(library IN LISTS upstream_libraries)
  list(APPEND files "${LLVM_LIBRARY_DIR}/lib${library}.so")
endforeach()

set(rows "")
foreach(file IN LISTS files)
  set(build_id "")
  # In MLIR's own build a file may not exist yet, and its path is enough.
  if(EXISTS "${file}")
    # The note has the type 3, in either byte order, and the owner GNU.
    file(READ "${file}" start LIMIT 4096 HEX)
    if(start MATCHES "(00000003|03000000)474e5500(................)")
      set(build_id "${CMAKE_MATCH_2}")
    endif()
  endif()
  string(APPEND rows "  {R\"path(${file})path\", \"${build_id}\"},\n")
endforeach()
file(CONFIGURE OUTPUT BlobCode.inc @ONLY CONTENT [[
constexpr StringLiteral blobNames = "@blob_names@";
constexpr UpstreamFile upstreamFiles[] = {
@rows@};
]])
