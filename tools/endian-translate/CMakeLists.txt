endian_add_executable(endian-translate
  Output.cpp RightCommand.cpp Scraps.cpp Translations.cpp endian-translate.cpp)
target_compile_definitions(endian-translate PRIVATE
  ENDIAN_VERSION="${PROJECT_VERSION}")
target_link_libraries(endian-translate PRIVATE
  EndianNoBlobCode EndianWriters MLIREndianFormats MLIRTranslateLib
  Endian::Loader Endian::Transforms Endian::Formats Endian::Dialect
  Endian::Support)
