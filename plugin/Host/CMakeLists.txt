endian_add_objects(EndianHost
  BlobText.cpp
  HostOptions.cpp
  Internals.cpp
  Redirect.cpp
)
target_link_libraries(EndianHost PRIVATE Endian::Host Endian::Support)
