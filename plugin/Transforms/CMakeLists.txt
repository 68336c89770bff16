endian_tablegen(Passes.h.inc Passes.td -gen-pass-decls -name Endian)

endian_add_objects(EndianTransforms
  FromBuiltin.cpp
  InlineResources.cpp
  OutlineResources.cpp
  ReadConstant.cpp
  ReplaceConstants.cpp
  ToBuiltin.cpp
)
