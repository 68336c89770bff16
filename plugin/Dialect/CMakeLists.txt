endian_tablegen(EndianDialect.h.inc EndianDialect.td -gen-dialect-decls)
endian_tablegen(EndianDialect.cpp.inc EndianDialect.td -gen-dialect-defs)
endian_tablegen(EndianAttrs.h.inc EndianAttrs.td
  -gen-attrdef-decls -attrdefs-dialect=endian)
endian_tablegen(EndianAttrs.cpp.inc EndianAttrs.td
  -gen-attrdef-defs -attrdefs-dialect=endian)

endian_add_objects(EndianDialect
  DenseAttrSyntax.cpp
  DenseAttrValues.cpp
  EndianAttrs.cpp
  EndianBytecode.cpp
  EndianDialect.cpp
  FormatSupport.cpp
  PortableBytes.cpp
  TensorProtoAttr.cpp
)
