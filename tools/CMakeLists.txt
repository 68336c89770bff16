add_subdirectory(warm)
add_subdirectory(relinked)
add_subdirectory(endian-translate)
