if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

endian_add_hosted_library(EndianWatch
  Clock.cpp Files.cpp Log.cpp Overlay.cpp Processor.cpp Size.cpp Starts.cpp)
# Linked with no C library, it asks for no version of one, and so loads into the
# programs of any system. dlsym was in a library of its own before glibc 2.34.
target_compile_options(EndianWatch PRIVATE -fno-stack-protector -U_FORTIFY_SOURCE)
target_link_options(EndianWatch PRIVATE -nostdlib)
target_link_libraries(EndianWatch PRIVATE -Wl,--no-as-needed -l:libdl.so.2)
