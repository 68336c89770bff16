set(folder "${PROJECT_BINARY_DIR}/include/mlir-endian/Dialect")
file(MAKE_DIRECTORY "${folder}")

endian_tablegen("${folder}/EndianDialect.h.inc" EndianDialect.td
  -gen-dialect-decls)
endian_tablegen("${folder}/EndianDialect.cpp.inc" EndianDialect.td
  -gen-dialect-defs)
endian_tablegen("${folder}/EndianAttrs.h.inc" EndianAttrs.td
  -gen-attrdef-decls -attrdefs-dialect=endian)
endian_tablegen("${folder}/EndianAttrs.cpp.inc" EndianAttrs.td
  -gen-attrdef-defs -attrdefs-dialect=endian)
