# mlir_endian_add_lit_suite(<target> <folder of tests>
#   [NAME <suite name>] [PLATFORM <name, file or build folder>]
#   [CONFIG <lit.cfg.py>] [BINARY_DIR <folder>] [TOOL_DIRS <folder>...]
#   [DEPENDS <target>...] [ARGS <lit argument>...])
#
# Writes lit.site.cfg.py into BINARY_DIR, by default the current binary folder,
# and adds a target that runs the suite. PLATFORM defaults to the one that this
# mlir-endian was built for. TOOL_DIRS holds the project's own tools.
function(mlir_endian_add_lit_suite target source_dir)
  cmake_parse_arguments(PARSE_ARGV 2 ARG ""
    "NAME;PLATFORM;CONFIG;BINARY_DIR" "TOOL_DIRS;DEPENDS;ARGS")
  get_property(command GLOBAL PROPERTY MLIR_ENDIAN_COMMAND)
  if(NOT ARG_PLATFORM)
    get_property(ARG_PLATFORM GLOBAL PROPERTY MLIR_ENDIAN_PLATFORM)
  endif()
  if(NOT ARG_BINARY_DIR)
    set(ARG_BINARY_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  if(NOT ARG_ARGS)
    set(ARG_ARGS -sv)
  endif()

  list(TRANSFORM ARG_TOOL_DIRS PREPEND --tool-dir= OUTPUT_VARIABLE options)
  if(ARG_NAME)
    list(APPEND options "--name=${ARG_NAME}")
  endif()
  if(ARG_CONFIG)
    list(APPEND options "--config=${ARG_CONFIG}")
  endif()
  execute_process(
    COMMAND ${command} site-config "--platform=${ARG_PLATFORM}" ${options}
      "--output=${ARG_BINARY_DIR}/lit.site.cfg.py" "${source_dir}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND_ERROR_IS_FATAL ANY)

  add_custom_target(${target}
    COMMAND ${command} lit "--platform=${ARG_PLATFORM}" "${ARG_BINARY_DIR}"
      ${ARG_ARGS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
  # The product's targets exist when it is part of this build.
  foreach(dependency IN LISTS ARG_DEPENDS ITEMS mlir-endian-product)
    if(TARGET ${dependency} OR dependency IN_LIST ARG_DEPENDS)
      add_dependencies(${target} ${dependency})
    endif()
  endforeach()
endfunction()
