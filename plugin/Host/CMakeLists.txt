include(BlobCode.cmake)

endian_add_objects(EndianHost
  BlobCode.cpp
  DialectInterfaces.cpp
  HostOptions.cpp
  LLVMExport.cpp
  LoadedFiles.cpp
  PassWatch.cpp
  PropertiesBytecode.cpp
  Redirect.cpp
  RootVerification.cpp
  ToolInput.cpp
)

# Only the plugin needs the first, and only a tool that translates the second.
endian_add_objects(EndianHostDiscovery ContextDiscovery.cpp)
endian_add_objects(EndianHostTranslations Translations.cpp)

foreach(objects Host HostDiscovery HostTranslations)
  target_link_libraries(Endian${objects} PRIVATE Endian::Host Endian::Support)
endforeach()
