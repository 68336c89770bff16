endian_tablegen(LoweringPasses.h.inc Passes.td
  -gen-pass-decls -name EndianLowering)

endian_add_objects(EndianLoweringPasses
  LegalizeBitcast.cpp
  LowerTF.cpp
  Register.cpp
)
target_link_libraries(EndianLoweringPasses PRIVATE
  Endian::Transforms Endian::Dialect Endian::Support)
