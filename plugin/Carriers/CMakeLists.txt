endian_add_objects(EndianCarriers
  Bytecode/Bytecode.cpp
  Literals/Literals.cpp
  Resources/BlobTable.cpp
  Resources/BlobViews.cpp
  Resources/Resources.cpp
)
target_link_libraries(EndianCarriers PRIVATE
  Endian::Loader Endian::Host Endian::Carriers Endian::Support)
