endian_add_executable(endian-translate
  Output.cpp Translations.cpp endian-translate.cpp)
target_link_libraries(endian-translate PRIVATE
  EndianWriters MLIREndianFormats MLIRTranslateLib
  Endian::Loader Endian::Transforms Endian::Formats Endian::Dialect)
