# Defines protobuf::libprotobuf, if protobuf is installed.
#
# From version 22 it needs Abseil, which only its own package file knows. That
# file is sought only beside the headers, since CMake would also look along PATH,
# where a cross build finds this machine's.

find_path(Protobuf_INCLUDE_DIR google/protobuf/message.h)
if(Protobuf_INCLUDE_DIR)
  find_package(Protobuf CONFIG QUIET NO_DEFAULT_PATH
    PATHS "${Protobuf_INCLUDE_DIR}/..")
endif()
if(NOT TARGET protobuf::libprotobuf)
  find_package(Protobuf MODULE QUIET)
endif()
