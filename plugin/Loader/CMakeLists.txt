set(layers Endian::Loader Endian::Host Endian::Carriers Endian::Transforms
  Endian::Formats Endian::Dialect Endian::Support)

endian_add_objects(EndianRegister
  Attach.cpp
  BlobGuard.cpp
  CAPI.cpp
  Input.cpp
  Options.cpp
  Proofs.cpp
  Register.cpp
  Repairs.cpp
)
endian_add_objects(EndianMarker Marker.cpp)
endian_add_objects(EndianRegisterTranslations
  RegisterTranslations.cpp Translations.cpp)
foreach(objects Register RegisterTranslations)
  target_link_libraries(Endian${objects} PRIVATE ${layers})
endforeach()

set(core_objects EndianRegister EndianMarker EndianHost EndianCarriers
  EndianTransforms EndianSniff EndianDialect EndianSupport EndianCodec)

# What the plugin opens once it knows that the host's LLVM is the right one.
endian_add_hosted_library(EndianCore PluginCore.cpp)
target_link_libraries(EndianCore PRIVATE
  ${core_objects} EndianHostDiscovery EndianNoBlobCode ${layers} ${CMAKE_DL_LIBS})

# Apart from the core, which has to load into tools that lack these dialects.
endian_add_hosted_library(EndianLowering)
target_link_libraries(EndianLowering PRIVATE
  EndianLoweringPasses EndianNoBlobCode EndianCore)

endian_add_hosted_library(EndianPlugin Plugin.cpp Loader.cpp)
target_compile_definitions(EndianPlugin PRIVATE
  ENDIAN_VERSION="${PROJECT_VERSION}"
  LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING=1)
target_link_libraries(EndianPlugin PRIVATE Endian::Loader ${CMAKE_DL_LIBS})
target_link_options(EndianPlugin PRIVATE "LINKER:-z,defs")
add_dependencies(EndianPlugin EndianCore EndianLowering)

# The same code for tools that link it.
endian_add_objects(EndianLinkedIn LinkedIn.cpp)
target_link_libraries(EndianLinkedIn PRIVATE ${layers})
add_library(MLIREndian STATIC $<TARGET_OBJECTS:EndianLinkedIn>)
add_library(MLIREndian::MLIREndian ALIAS MLIREndian)
foreach(objects IN LISTS core_objects ITEMS EndianRegisterTranslations
    EndianHostTranslations EndianCarriersTranslations)
  target_sources(MLIREndian PRIVATE $<TARGET_OBJECTS:${objects}>)
endforeach()
target_include_directories(MLIREndian INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/plugin/include>"
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
target_link_libraries(MLIREndian INTERFACE MLIRAsmParser MLIRBytecodeReader
  MLIRIR MLIRParser MLIRPass MLIRTranslateLib ${CMAKE_DL_LIBS})

add_subdirectory(Link)

# For a project that only declares carriers, and loads the plugin.
add_library(MLIREndianHeaders INTERFACE)
add_library(MLIREndian::MLIREndianHeaders ALIAS MLIREndianHeaders)
target_include_directories(MLIREndianHeaders INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/plugin/include>")

add_library(MLIREndianLowering STATIC $<TARGET_OBJECTS:EndianLoweringPasses>)
add_library(MLIREndian::MLIREndianLowering ALIAS MLIREndianLowering)
target_link_libraries(MLIREndianLowering INTERFACE MLIREndian
  MLIRArithDialect MLIRComplexDialect MLIRLLVMDialect MLIRTensorDialect
  MLIRVectorDialect)

if(ENDIAN_ENABLE_FORMATS)
  target_compile_definitions(EndianCore PRIVATE ENDIAN_ENABLE_FORMATS)
  add_dependencies(EndianPlugin EndianFormats)
  endian_add_objects(EndianRegisterFormats RegisterFormats.cpp)
  target_link_libraries(EndianRegisterFormats PRIVATE ${layers})
  add_library(MLIREndianFormats STATIC
    $<TARGET_OBJECTS:EndianReaders> $<TARGET_OBJECTS:EndianRegisterFormats>)
  add_library(MLIREndian::MLIREndianFormats ALIAS MLIREndianFormats)
  target_link_libraries(MLIREndianFormats INTERFACE
    MLIREndian protobuf::libprotobuf)
endif()
