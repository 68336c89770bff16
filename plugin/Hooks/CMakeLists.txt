endian_add_objects(EndianHooks
  HostOptions.cpp
  Input.cpp
  Redirect.cpp
)
