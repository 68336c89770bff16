endian_add_objects(EndianHooks
  HostOptions.cpp
  Redirect.cpp
)
