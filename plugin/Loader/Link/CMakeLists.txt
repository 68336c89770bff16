# What `mlir-endian build` adds to each link that has MLIR in it. The linker takes
# a file from the archive only if the program calls what that file wraps.
add_library(MLIREndianLink STATIC Contexts.cpp Hex.cpp SharedMLIR.cpp
  TranslateMain.cpp $<TARGET_OBJECTS:EndianHostDiscovery>
  $<TARGET_OBJECTS:EndianNoBlobCode>)
endian_set_flags(MLIREndianLink)
set_target_properties(MLIREndianLink PROPERTIES UNITY_BUILD OFF)
target_link_libraries(MLIREndianLink PRIVATE ${layers})

# The libraries of MLIR that ours call, directly or not.
set(needed "")
set(pending MLIREndian)
while(pending)
  list(POP_FRONT pending library)
  get_target_property(more ${library} INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "MLIR[A-Za-z]+" more "${more}")
  list(REMOVE_ITEM more ${needed} "")
  list(APPEND needed ${more})
  list(APPEND pending ${more})
endwhile()

get_property(blob_names GLOBAL PROPERTY ENDIAN_BLOB_NAMES)
get_property(upstream GLOBAL PROPERTY ENDIAN_UPSTREAM_LIBRARIES)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/lib/MLIREndianLink.txt" @ONLY CONTENT [[
needed=@needed@
blob_names=@blob_names@
upstream_libraries=@upstream@
]])
