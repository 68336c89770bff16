endian_add_objects(EndianCodec
  ElementLayout.cpp
  Hex.cpp
  Kernels.cpp
  KernelsAVX2.cpp
  KernelsSystemZ.cpp
  Swap.cpp
)
target_link_libraries(EndianCodec PRIVATE Endian::Support)

endian_add_objects(EndianSupport Notes.cpp Parts.cpp Walk.cpp)
target_link_libraries(EndianSupport PRIVATE Endian::Support)

# For each file of ours that contains or calls MLIR.
endian_add_objects(EndianNoBlobCode NoBlobCode.cpp)

# Only this file may use the vector facility; Kernels.cpp checks for it.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "s390x")
  set_source_files_properties(KernelsSystemZ.cpp PROPERTIES
    COMPILE_OPTIONS "-march=z13;-mzvector")
endif()

# The kernels are the same functions, each for another set of instructions.
set_target_properties(EndianCodec PROPERTIES UNITY_BUILD OFF)
