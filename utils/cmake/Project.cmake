# What `mlir-endian build` adds to a user's project, as CMAKE_PROJECT_INCLUDE_BEFORE.
#   ENDIAN_USER_INCLUDE_BEFORE  what the user gave for that variable
#   ENDIAN_LINKER_LAUNCHER      the command that adds the repairs to a link
#   ENDIAN_ADD_DEBUG_INFO       whether to compile with -g

foreach(endian_file IN LISTS ENDIAN_USER_INCLUDE_BEFORE)
  include("${endian_file}")
endforeach()
include_guard(GLOBAL)

if(ENDIAN_ADD_DEBUG_INFO)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-g>")
endif()

# A project can set its own launcher in many ways, and each ends in this property.
function(endian_prepend_launcher folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
      get_property(own TARGET ${target} PROPERTY CXX_LINKER_LAUNCHER)
      set_property(TARGET ${target} PROPERTY CXX_LINKER_LAUNCHER
        "${ENDIAN_LINKER_LAUNCHER}" ${own})
    endif()
  endforeach()
  get_directory_property(below DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(each IN LISTS below)
    endian_prepend_launcher("${each}")
  endforeach()
endfunction()

# Deferred twice, to come after the calls that the project itself defers.
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
  CALL cmake_language DEFER CALL endian_prepend_launcher "${CMAKE_SOURCE_DIR}")
