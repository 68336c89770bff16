# The server runs on the platform under test, and the client on this machine.

endian_add_objects(EndianWarmServer Server.cpp)
target_link_libraries(EndianWarmServer PRIVATE Endian::Host)
endian_add_objects(EndianWarmTranslations WarmUpTranslations.cpp)
set_target_properties(EndianWarmServer EndianWarmTranslations PROPERTIES
  EXCLUDE_FROM_ALL ON)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

if(CMAKE_CROSSCOMPILING AND NOT ENDIAN_LOADER)
  endian_add_hosted_library(EndianWarm OptServer.cpp WarmUpOpt.cpp)
  target_link_libraries(EndianWarm PRIVATE
    EndianWarmServer EndianHostOptions Endian::Host)
else()
  endian_add_executable(warm-client Client.cpp)
  set_target_properties(warm-client PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/mlir-endian")
  # Loading the C++ library would take longer than all the rest. Without the C
  # library too, it starts on any machine, and needs no tree's loader.
  include(CheckLinkerFlag)
  check_linker_flag(CXX -static ENDIAN_CAN_LINK_STATICALLY)
  target_link_options(warm-client PRIVATE -static-libstdc++ -static-libgcc
    $<$<BOOL:${ENDIAN_CAN_LINK_STATICALLY}>:-static>)
endif()
