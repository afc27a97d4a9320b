# Defines the targets gumption::static and gumption::shared.

if(TARGET gumption::static)
  return()
endif()

get_filename_component(_gumption_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
separate_arguments(_gumption_system_libraries UNIX_COMMAND "@SYSTEM_LIBRARIES@")

add_library(gumption::static STATIC IMPORTED)
set_target_properties(gumption::static PROPERTIES
  IMPORTED_LOCATION "${_gumption_prefix}/lib/@STATIC@"
  INTERFACE_INCLUDE_DIRECTORIES "${_gumption_prefix}/include"
  INTERFACE_LINK_LIBRARIES "${_gumption_system_libraries}")

add_library(gumption::shared SHARED IMPORTED)
set_target_properties(gumption::shared PROPERTIES
  IMPORTED_LOCATION "${_gumption_prefix}/@SHARED@"
  INTERFACE_INCLUDE_DIRECTORIES "${_gumption_prefix}/include")
if(WIN32)
  set_target_properties(gumption::shared PROPERTIES IMPORTED_IMPLIB "${_gumption_prefix}/lib/@IMPORT@")
endif()

unset(_gumption_prefix)
unset(_gumption_system_libraries)
