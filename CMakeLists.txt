# Builds the messages for both routes: colcon runs this directly, and pip through setup.py.
cmake_minimum_required(VERSION 3.20)
project(fer_ros)

option(FER_ROS_WHEEL "Install only the messages, and all inside the Python package" OFF)

set(message_dependencies geometry_msgs sensor_msgs std_msgs)
find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
foreach(dependency ${message_dependencies})
  find_package(${dependency} REQUIRED)
endforeach()

# The ROS wheels name include folders of the machine that built them.
get_directory_property(imported IMPORTED_TARGETS)
list(FILTER imported INCLUDE REGEX "__rosidl_generator_py$")
foreach(target ${imported})
  set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")
endforeach()

file(GLOB interfaces RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS msg/*.msg srv/*.srv)
rosidl_generate_interfaces(fer_ros ${interfaces} DEPENDENCIES ${message_dependencies})

ament_get_python_install_dir(python_dir)
install(DIRECTORY msg DESTINATION ${python_dir}/fer_ros)  # Recorded bags embed the definitions.

if(FER_ROS_WHEEL)
  # The middleware opens type support by name. Linked here, it is loaded before it is looked for.
  target_link_options(fer_ros_s__rosidl_typesupport_c PRIVATE -Wl,--no-as-needed)
  target_link_libraries(fer_ros_s__rosidl_typesupport_c PRIVATE
    fer_ros__rosidl_typesupport_fastrtps_c fer_ros__rosidl_typesupport_introspection_c)
else()
  # `ament_python_install_package` would clash with the generator, which installs this package too.
  install(DIRECTORY fer_ros DESTINATION ${python_dir}
    REGEX "fer_ros/(msg|srv)/[^/]*$|\\.so$|__pycache__" EXCLUDE)
  configure_file(fer_ros/__init__.py rosidl_generator_py/fer_ros/__init__.py COPYONLY)
  install(DIRECTORY config launch DESTINATION share/fer_ros PATTERN __pycache__ EXCLUDE)

  # Executables run on the Python that builds them, which may be a virtual environment's.
  function(add_script name module destination)
    set(script ${PROJECT_BINARY_DIR}/scripts/${name})
    file(CONFIGURE OUTPUT ${script} CONTENT
      "#!${Python3_EXECUTABLE}\nfrom ${module} import main\n\nraise SystemExit(main(${ARGN}))\n")
    execute_process(COMMAND chmod +x ${script})  # `--symlink-install` does not.
    install(PROGRAMS ${script} DESTINATION ${destination})
  endfunction()

  execute_process(
    COMMAND ${Python3_EXECUTABLE} -Bc "from fer_ros.nodes.graph import NODES; print(*NODES, sep=';')"
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    OUTPUT_VARIABLE nodes OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  foreach(node ${nodes})
    add_script(${node} fer_ros.nodes.main lib/fer_ros "'${node}'")
  endforeach()
  add_script(fer-ros fer_ros.cli.main bin)
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
