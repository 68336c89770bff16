# Stand-ins for other projects' code. None of them links mlir-endian.

foreach(dialect sample vhlo)
  foreach(part "dialect;dialect" "attrdef;attrdefs-dialect"
      "typedef;typedefs-dialect")
    list(GET part 0 kind)
    list(GET part 1 option)
    foreach(half decls defs)
      endian_tablegen(${dialect}-${kind}-${half}.inc Dialects.td
        -gen-${kind}-${half} -${option}=${dialect})
    endforeach()
  endforeach()
endforeach()
foreach(half decls defs)
  endian_tablegen(sample-op-${half}.inc Dialects.td -gen-op-${half})
endforeach()

function(add_test_plugin target)
  add_library(${target} MODULE EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX "" UNITY_BUILD OFF
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_dependencies(endian-test-depends ${target})
endfunction()

add_test_plugin(Opener Opener.cpp)
add_test_plugin(Patterns Patterns.cpp)
add_test_plugin(TestDialects OwnOrder.cpp Plugin.cpp Sample.cpp VHLO.cpp)
foreach(plugin Opener Patterns TestDialects)
  endian_set_flags(${plugin})
  target_compile_options(${plugin} PRIVATE -O0)
endforeach()
target_include_directories(TestDialects SYSTEM PRIVATE
  "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(Opener PRIVATE ${CMAKE_DL_LIBS})

foreach(plugin StatesHost StatesLittle)
  add_test_plugin(${plugin} Statement.c)
  target_link_libraries(${plugin} PRIVATE MLIREndian::MLIREndianHeaders)
endforeach()
target_compile_definitions(StatesLittle PRIVATE STATES_LITTLE)

endian_add_executable(built-in-pipeline EXCLUDE_FROM_ALL BuiltInPipeline.cpp)
target_link_libraries(built-in-pipeline PRIVATE MLIROptLib MLIRTransforms)

endian_add_executable(pass-plugins-only EXCLUDE_FROM_ALL PassPluginsOnly.cpp)
target_link_libraries(pass-plugins-only PRIVATE MLIRPluginsLib)

foreach(tool built-in-pipeline pass-plugins-only)
  mlir_endian_export_symbols(${tool})
  set_target_properties(${tool} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/bin")
  target_compile_options(${tool} PRIVATE -O0)
  add_dependencies(endian-test-depends ${tool})
endforeach()

# The two ways in which TensorFlow's tools read tensor_content, under their names.
function(add_graph_reader tool swaps)
  endian_add_executable(${tool} EXCLUDE_FROM_ALL GraphReader.cpp)
  target_link_libraries(${tool} PRIVATE protobuf::libprotobuf)
  target_compile_definitions(${tool} PRIVATE SWAPS_CONTENT=${swaps})
  target_compile_options(${tool} PRIVATE -O0)
  set_target_properties(${tool} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/bin")
  add_dependencies(endian-test-depends ${tool})
endfunction()
if(ENDIAN_ENABLE_FORMATS)
  include("${PROJECT_SOURCE_DIR}/utils/cmake/ImportProtobuf.cmake")
  add_graph_reader(tf-mlir-translate 0)
  add_graph_reader(tf_tfl_translate 1)
endif()
