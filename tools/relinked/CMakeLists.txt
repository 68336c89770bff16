# Most of MLIR's tools load no plugin and export nothing to attach to.
# So they are linked again, from the same installed libraries, with the
# repairs added. The harness runs such a copy only in place of the very binary
# whose digest is recorded beside it.

set(folder "${PROJECT_BINARY_DIR}/libexec/mlir-endian")

# Sets `found`. In MLIR's own build the tool may not exist yet, and its path is
# enough to know it by.
function(endian_record_stock tool)
  set(stock "${LLVM_TOOLS_BINARY_DIR}/${tool}")
  if(ENDIAN_MLIR_DEPENDS AND TARGET ${tool})
    set(digest -)
  elseif(EXISTS "${stock}")
    file(SHA256 "${stock}" digest)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${stock}")
  else()
    set(found FALSE PARENT_SCOPE)
    return()
  endif()
  file(WRITE "${folder}/${tool}.stock" "${digest} ${stock}\n")
  set(found TRUE PARENT_SCOPE)
endfunction()

function(endian_relink tool source)
  endian_record_stock(${tool})
  if(NOT found)
    return()
  endif()
  endian_add_executable(endian-${tool} ${source})
  set_target_properties(endian-${tool} PROPERTIES
    OUTPUT_NAME ${tool} RUNTIME_OUTPUT_DIRECTORY "${folder}")
  target_link_libraries(endian-${tool} PRIVATE EndianNoBlobCode
    MLIREndianLowering Endian::Loader Endian::Host Endian::Support ${ARGN})
endfunction()

get_property(translations GLOBAL PROPERTY MLIR_TRANSLATION_LIBS)
endian_relink(mlir-translate Translate.cpp ${translations} MLIRTranslateLib)
if(TARGET endian-mlir-translate AND TARGET MLIRTestToLLVMIRTranslation)
  target_compile_definitions(endian-mlir-translate PRIVATE MLIR_INCLUDE_TESTS)
  target_link_libraries(endian-mlir-translate PRIVATE
    MLIRTestFromLLVMIRTranslation MLIRTestToLLVMIRTranslation)
endif()

# A little-endian host needs that one alone, to export what a big-endian one
# does with --legalize-bitcast. Its programs are right as they are.
if(NOT CMAKE_CXX_BYTE_ORDER STREQUAL "BIG_ENDIAN")
  return()
endif()

# MLIR 20 renamed this tool.
foreach(runner mlir-cpu-runner mlir-runner)
  endian_relink(${runner} Runner.cpp
    MLIRJitRunner MLIRToLLVMIRTranslationRegistration)
  if(TARGET endian-${runner})
    # Compiled code looks its symbols up in the process.
    set_target_properties(endian-${runner} PROPERTIES ENABLE_EXPORTS ON)
  endif()
endforeach()

endian_relink(mlir-reduce Utilities.cpp
  MLIRCAPIRegisterEverything MLIRLspServerLib MLIRQueryLib MLIRReduceLib)
if(TARGET endian-mlir-reduce)
  if(TARGET MLIRTestDialect)
    target_compile_definitions(endian-mlir-reduce PRIVATE MLIR_INCLUDE_TESTS)
    target_link_libraries(endian-mlir-reduce PRIVATE
      MLIRTestDialect MLIRTestDynDialect MLIRTestTransformDialect)
  endif()
  foreach(tool mlir-query mlir-lsp-server)
    endian_record_stock(${tool})
    if(found)
      file(CREATE_LINK mlir-reduce "${folder}/${tool}" SYMBOLIC)
    endif()
  endforeach()
endif()
