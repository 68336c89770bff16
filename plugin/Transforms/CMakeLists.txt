endian_tablegen(Passes.h.inc Passes.td -gen-pass-decls -name Endian)

endian_add_objects(EndianTransforms
  BeforeExport.cpp
  DecodeTensorProtos.cpp
  Evaluate.cpp
  FoldConstants.cpp
  FromBuiltin.cpp
  InlineResources.cpp
  OutlineResources.cpp
  ReadConstant.cpp
  ReplaceConstants.cpp
  TFOps.cpp
  ToBuiltin.cpp
  ToTensorProto.cpp
)
target_link_libraries(EndianTransforms PRIVATE
  Endian::Transforms Endian::Dialect Endian::Support)

add_subdirectory(Lowering)
