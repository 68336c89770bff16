# What runs on every input of a host tool, and so needs no libprotobuf.
endian_add_objects(EndianSniff Protobuf/Lexer.cpp Sniff.cpp)
target_link_libraries(EndianSniff PRIVATE Endian::Formats)

if(NOT ENDIAN_ENABLE_FORMATS)
  return()
endif()

find_program(Protobuf_PROTOC_EXECUTABLE protoc REQUIRED)
# Only the headers of FlatBuffers are used, and its compiler runs on this host.
find_path(ENDIAN_FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)
find_program(ENDIAN_FLATC flatc REQUIRED)

set(schema_sources)
foreach(schema TensorFlow/Graph TensorFlow/SavedModel)
  add_custom_command(OUTPUT ${schema}.pb.cc ${schema}.pb.h
    COMMAND "${Protobuf_PROTOC_EXECUTABLE}" "-I${PROJECT_SOURCE_DIR}/plugin"
      "--cpp_out=${PROJECT_BINARY_DIR}/plugin" Formats/${schema}.proto
    DEPENDS TensorFlow/Graph.proto ${schema}.proto
    VERBATIM)
  list(APPEND schema_sources ${schema}.pb.cc ${schema}.pb.h)
endforeach()
add_custom_command(OUTPUT TFLite_generated.h TFLite_bfbs_generated.h
  COMMAND "${ENDIAN_FLATC}" --cpp --scoped-enums --bfbs-gen-embed --no-warnings
    "${CMAKE_CURRENT_SOURCE_DIR}/TFLite/TFLite.fbs"
  DEPENDS TFLite/TFLite.fbs
  VERBATIM)
list(APPEND schema_sources TFLite_generated.h TFLite_bfbs_generated.h)
set_source_files_properties(${schema_sources} PROPERTIES COMPILE_OPTIONS -w)

endian_add_objects(EndianReaders
  Elements.cpp
  Foreign.cpp
  Formats.cpp
  OrderClues.cpp
  Protobuf/BinaryOutline.cpp
  Protobuf/PlainText.cpp
  Protobuf/TextOutline.cpp
  TFLite/TFLiteAttrs.cpp
  TFLite/TFLiteFile.cpp
  TFLite/TFLiteImport.cpp
  TFLite/TFLiteOrder.cpp
  TFLite/TFLiteSchema.cpp
  TensorFlow/AttrImporter.cpp
  TensorFlow/DataTypes.cpp
  TensorFlow/NodeImporter.cpp
  TensorFlow/ProtoFile.cpp
  TensorFlow/ProtoImport.cpp
  TensorFlow/ProtoKind.cpp
  TensorFlow/ProtoOrder.cpp
  TensorFlow/ProtoParser.cpp
  TensorFlow/ProtoWriter.cpp
  TensorFlow/ResultTypes.cpp
  TensorFlow/Tensor.cpp
  ${schema_sources}
)
target_link_libraries(EndianReaders PUBLIC protobuf::libprotobuf)
target_include_directories(EndianReaders SYSTEM PUBLIC
  "${ENDIAN_FLATBUFFERS_INCLUDE_DIR}")

# What the plugin opens when an input or an attribute needs it.
endian_add_hosted_library(EndianFormats)
target_link_libraries(EndianFormats PRIVATE
  EndianCodec EndianNoBlobCode EndianReaders EndianSniff)
# libprotobuf may lie outside the system's folders.
set_target_properties(EndianFormats PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# What only endian-translate needs.
endian_add_objects(EndianWriters
  List.cpp
  Protobuf/StringLiteral.cpp
  TFLite/TFLiteConvert.cpp
  TensorFlow/AttrExporter.cpp
  TensorFlow/Export.cpp
  TensorFlow/ProtoConvert.cpp
  TensorFlow/ProtoEditor.cpp
  TensorFlow/ProtoRewrite.cpp
)
target_link_libraries(EndianWriters PRIVATE EndianReaders)

foreach(objects Readers Writers)
  target_link_libraries(Endian${objects} PRIVATE
    Endian::Formats Endian::Dialect Endian::Support)
endforeach()
