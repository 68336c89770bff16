endian_add_executable(endian-bench-swap EXCLUDE_FROM_ALL Swap.cpp)
target_link_libraries(endian-bench-swap PRIVATE MLIREndian Endian::Support)
