endian_add_objects(EndianDialect
  DenseAttrSyntax.cpp
  DenseAttrValues.cpp
  EndianAttrs.cpp
  EndianBytecode.cpp
  EndianDialect.cpp
  FormatSupport.cpp
  PortableBytes.cpp
  TensorProtoAttr.cpp
  TensorReader.cpp
)
target_link_libraries(EndianDialect PRIVATE Endian::Dialect Endian::Support)
