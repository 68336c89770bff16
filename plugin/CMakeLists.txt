if(ENDIAN_ENABLE_FORMATS)
  include("${PROJECT_SOURCE_DIR}/utils/cmake/ImportProtobuf.cmake")
  if(NOT TARGET protobuf::libprotobuf)
    find_package(Protobuf REQUIRED) # This says what is missing.
  endif()
endif()

# From the bottom up. A target can include only the folders that it links.
add_subdirectory(include/mlir-endian/Dialect)
foreach(folder Support Dialect Formats Transforms Carriers Host Loader)
  endian_add_layer(${folder})
  add_subdirectory(${folder})
endforeach()
