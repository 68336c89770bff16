# mlir-translate and mlir-cpu-runner load no plugin and export nothing to attach
# to. So they are linked again, from the same installed libraries, with the
# hooks added. The harness runs such a copy only in place of the very binary
# whose digest is recorded beside it.

if(NOT CMAKE_CXX_BYTE_ORDER STREQUAL "BIG_ENDIAN")
  return()
endif()

function(endian_relink tool source)
  set(stock "${LLVM_TOOLS_BINARY_DIR}/${tool}")
  if(NOT EXISTS "${stock}")
    return()
  endif()
  set(folder "${PROJECT_BINARY_DIR}/libexec/mlir-endian")
  endian_add_executable(endian-${tool} ${source})
  set_target_properties(endian-${tool} PROPERTIES
    OUTPUT_NAME ${tool} RUNTIME_OUTPUT_DIRECTORY "${folder}")
  target_link_libraries(endian-${tool} PRIVATE MLIREndian Endian::Loader ${ARGN})
  file(SHA256 "${stock}" digest)
  file(WRITE "${folder}/${tool}.stock" "${digest} ${stock}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${stock}")
endfunction()

get_property(translations GLOBAL PROPERTY MLIR_TRANSLATION_LIBS)
endian_relink(mlir-translate Translate.cpp
  EndianWarmServer EndianWarmTranslations ${translations} MLIRTranslateLib)
if(TARGET endian-mlir-translate AND TARGET MLIRTestToLLVMIRTranslation)
  target_compile_definitions(endian-mlir-translate PRIVATE MLIR_INCLUDE_TESTS)
  target_link_libraries(endian-mlir-translate PRIVATE
    MLIRTestFromLLVMIRTranslation MLIRTestToLLVMIRTranslation)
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
