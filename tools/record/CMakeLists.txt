if(NOT UNIX)
  return()
endif()

endian_add_executable(recorder Dispatch.cpp Fields.cpp Program.cpp Recorder.cpp
  Relay.cpp Side.cpp State.cpp Toolchain.cpp)
set_target_properties(recorder PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/mlir-endian")
# With no library to load it starts at once, whatever a test has in LD_PRELOAD.
include(CheckLinkerFlag)
check_linker_flag(CXX -static ENDIAN_CAN_LINK_STATICALLY)
target_link_options(recorder PRIVATE
  $<$<BOOL:${ENDIAN_CAN_LINK_STATICALLY}>:-static>)
