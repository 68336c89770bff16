find_package(Protobuf REQUIRED)

# From the bottom up. A target can include only the folders that it links.
add_subdirectory(include/mlir-endian/Dialect)
foreach(folder Support Dialect Formats Transforms Carriers Host Loader)
  endian_add_layer(${folder})
  add_subdirectory(${folder})
endforeach()
