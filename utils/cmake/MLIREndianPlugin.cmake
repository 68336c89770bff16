# mlir_endian_export_symbols(<executable>)
#
# Lets a tool load EndianPlugin.so. The tool exports its symbols, and holds the
# whole of each library that the plugin calls, not just the parts that it uses.
# Call it after target_link_libraries.
function(mlir_endian_export_symbols target)
  set_target_properties(${target} PROPERTIES ENABLE_EXPORTS ON)
  get_target_property(linked ${target} LINK_LIBRARIES)
  if("MLIR" IN_LIST linked) # The shared library has it all.
    return()
  endif()
  set(libraries MLIRAsmParser MLIRBytecodeOpInterface MLIRBytecodeReader
    MLIRBytecodeWriter MLIRIR MLIRParser MLIRPass MLIRSideEffectInterfaces
    MLIRSupport)
  if(NOT LLVM_LINK_LLVM_DYLIB)
    list(APPEND libraries LLVMSupport)
  endif()
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${libraries})
  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>")
  target_link_options(${target} PRIVATE
    "LINKER:--whole-archive" ${libraries} "LINKER:--no-whole-archive")
endfunction()
