# Installs a relocatable prefix, and makes the build tree a CMake package too.
#
# Files go where GNUInstallDirs says, but the harness knows only the layout of a build
# tree. By default the two are the same. Where a distribution's differs, links give
# its private folder that layout.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(ENDIAN_PRIVATE_DIR "" CACHE STRING
  "The folder of the prefix in whose lib/ the plugin and its libraries are installed")
if(ENDIAN_PRIVATE_DIR)
  set(private_dir "${ENDIAN_PRIVATE_DIR}")
elseif(CMAKE_INSTALL_PREFIX STREQUAL "/usr")
  set(private_dir "${CMAKE_INSTALL_LIBDIR}/mlir-endian")
else()
  set(private_dir .)
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME mlir-endian)
set(helper_dir "${CMAKE_INSTALL_LIBEXECDIR}/mlir-endian")
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/MLIREndian")
set(data_dir "${CMAKE_INSTALL_DATADIR}/mlir-endian")
# Has the files that differ from the build tree's own.
set(staging "${PROJECT_BINARY_DIR}/installed")

# The way from one folder of the prefix to a path in it. Either may be absolute.
function(endian_relative_path result from to)
  cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" NORMALIZE)
  cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" NORMALIZE)
  cmake_path(RELATIVE_PATH to BASE_DIRECTORY "${from}" OUTPUT_VARIABLE path)
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

# Installs a relative link, unless `target` itself has that path.
function(endian_install_link link target)
  cmake_path(GET link PARENT_PATH folder)
  cmake_path(GET link FILENAME name)
  endian_relative_path(target "${folder}" "${target}")
  if(NOT target STREQUAL name)
    file(MAKE_DIRECTORY "${staging}/links/${folder}")
    file(CREATE_LINK "${target}" "${staging}/links/${link}" SYMBOLIC)
    install(FILES "${staging}/links/${link}" DESTINATION "${folder}")
  endif()
endfunction()

# Makes the build tree's `path`, which is installed in `folder`, appear in the
# private folder.
function(endian_link_to path folder)
  cmake_path(GET path FILENAME name)
  endian_install_link("${private_dir}/${path}" "${folder}/${name}")
endfunction()

# The programs, and the libraries that they load.
get_target_property(product mlir-endian-product MANUALLY_ADDED_DEPENDENCIES)
foreach(target IN LISTS product)
  get_target_property(type ${target} TYPE)
  get_target_property(folder ${target} RUNTIME_OUTPUT_DIRECTORY)
  if(type STREQUAL "SHARED_LIBRARY")
    install(TARGETS ${target} DESTINATION "${private_dir}/lib")
  elseif(folder STREQUAL CMAKE_RUNTIME_OUTPUT_DIRECTORY)
    install(TARGETS ${target} DESTINATION "${CMAKE_INSTALL_BINDIR}")
    endian_link_to(bin/${target}${CMAKE_EXECUTABLE_SUFFIX} "${CMAKE_INSTALL_BINDIR}")
  else()
    install(TARGETS ${target} DESTINATION "${helper_dir}")
  endif()
endforeach()
endian_link_to(libexec/mlir-endian "${CMAKE_INSTALL_LIBEXECDIR}")
file(GLOB helpers "${PROJECT_BINARY_DIR}/libexec/mlir-endian/*")
foreach(file IN LISTS helpers)
  if(IS_SYMLINK "${file}" OR file MATCHES "\\.stock$")
    install(FILES "${file}" DESTINATION "${helper_dir}")
  endif()
endforeach()

# What `mlir-endian build` adds to a project's links.
install(TARGETS MLIREndianLink DESTINATION "${private_dir}/lib")
install(FILES "${PROJECT_BINARY_DIR}/lib/MLIREndianLink.txt"
  DESTINATION "${private_dir}/lib")

# The public libraries.
set(archives MLIREndian MLIREndianLowering)
if(ENDIAN_ENABLE_FORMATS)
  list(APPEND archives MLIREndianFormats)
endif()
install(TARGETS ${archives} MLIREndianHeaders EXPORT MLIREndianTargets
  ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}"
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
foreach(target IN LISTS archives)
  endian_link_to(lib/lib${target}.a "${CMAKE_INSTALL_LIBDIR}")
endforeach()
install(DIRECTORY plugin/include/ "${PROJECT_BINARY_DIR}/include/"
  DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}" PATTERN CMakeLists.txt EXCLUDE)

# The CMake package. A toolchain file is known by the dash in its name.
set(built_package "${PROJECT_BINARY_DIR}/lib/cmake/MLIREndian")
file(GLOB toolchains CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_LIST_DIR}"
  "${CMAKE_CURRENT_LIST_DIR}/*-*.cmake")
set(modules Cross.cmake HostTableGen.cmake ImportProtobuf.cmake MLIREndianLit.cmake
  MLIREndianPlugin.cmake Sysroot.cmake ${toolchains})
foreach(module IN LISTS modules)
  configure_file(utils/cmake/${module} "${built_package}/${module}" COPYONLY)
endforeach()
write_basic_package_version_file("${built_package}/MLIREndianConfigVersion.cmake"
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
foreach(module IN LISTS modules ITEMS MLIREndianConfigVersion.cmake)
  install(FILES "${built_package}/${module}" DESTINATION "${package_dir}")
  endian_link_to(lib/cmake/MLIREndian/${module} "${package_dir}")
endforeach()

# Writes into `folder` the config of a prefix that has these three folders.
function(endian_write_config folder package bin data)
  endian_relative_path(to_prefix "${package}" .)
  endian_relative_path(to_bin "${package}" "${bin}")
  endian_relative_path(to_data "${package}" "${data}")
  configure_file(utils/cmake/MLIREndianConfig.cmake.in
    "${folder}/MLIREndianConfig.cmake" @ONLY)
endfunction()
endian_write_config("${built_package}" lib/cmake/MLIREndian bin share/mlir-endian)
export(TARGETS ${archives} MLIREndianHeaders NAMESPACE MLIREndian::
  FILE "${built_package}/MLIREndianTargets.cmake")
endian_write_config("${staging}" "${package_dir}" "${CMAKE_INSTALL_BINDIR}"
  "${data_dir}")
install(FILES "${staging}/MLIREndianConfig.cmake" DESTINATION "${package_dir}")
endian_link_to(lib/cmake/MLIREndian/MLIREndianConfig.cmake "${package_dir}")
install(EXPORT MLIREndianTargets NAMESPACE MLIREndian:: DESTINATION "${package_dir}")

# The sources hold the Python package, and let a prefix build other platforms.
install(FILES CHANGELOG.md CMakeLists.txt LICENSE.txt README.md lit.cfg.py
  lit.site.cfg.py.in DESTINATION "${data_dir}/src")
install(DIRECTORY benchmark docs examples plugin tools utils
  DESTINATION "${data_dir}/src" USE_SOURCE_PERMISSIONS
  PATTERN __pycache__ EXCLUDE PATTERN .gitignore EXCLUDE)
foreach(name mlir-endian mlir-endian-lit)
  endian_install_link("${CMAKE_INSTALL_BINDIR}/${name}"
    "${data_dir}/src/utils/mlir-endian")
endforeach()
foreach(name CHANGELOG.md README.md docs examples)
  endian_install_link("${CMAKE_INSTALL_DOCDIR}/${name}" "${data_dir}/src/${name}")
endforeach()

# The description of this build's platform.
endian_relative_path(to_private "${data_dir}" "${private_dir}")
file(READ "${PROJECT_BINARY_DIR}/share/mlir-endian/platform.ini" description)
string(REPLACE "endian_prefix = ../.." "endian_prefix = ${to_private}"
  description "${description}")
file(WRITE "${staging}/platform.ini" "${description}")
install(FILES "${staging}/platform.ini" DESTINATION "${data_dir}")

if(MLIR_ENDIAN_OFFLINE)
  file(WRITE "${staging}/offline-by-default"
    "While this file is here, MLIR_ENDIAN_OFFLINE defaults to 1.\n")
  install(FILES "${staging}/offline-by-default" DESTINATION "${data_dir}")
endif()
