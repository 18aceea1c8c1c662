# Runs the launchlint command on the sources of one target, during its build.
# The script that launchlint_enable generates sets the variables.

cmake_policy(VERSION 3.20)

# The database knows which sources are compiled, whatever their names.
file(READ "${database}/compile_commands.json" entries)
set(files)
foreach(source IN LISTS sources)
  foreach(base "${source_dir}" "${binary_dir}")
    get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${base}")
    string(FIND "${entries}" "\"file\": \"${path}\"" position)
    if(position GREATER_EQUAL 0 AND NOT path MATCHES "\\.([fF][0-9]*|[sS]|asm)$")
      list(APPEND files "${path}")
      break()
    endif()
  endforeach()
endforeach()
if(NOT files)
  message(WARNING "launchlint: the compile database lists no source of '${target}'; "
                  "a unity build has to be linted with UNITY_BUILD off")
  set(status 2)
else()
  execute_process(COMMAND "${command}" -p "${database}" --fail-on=error ${options} ${files}
                  RESULT_VARIABLE status)
endif()

# Like a compiler's warnings, findings stop a build only if they are errors.
if(status EQUAL 1)
  message(FATAL_ERROR "launchlint found errors in '${target}'")
elseif(NOT status EQUAL 0 AND strict)
  message(FATAL_ERROR "launchlint could not analyse all of '${target}'")
elseif(NOT status EQUAL 0)
  message(WARNING "launchlint could not analyse all of '${target}'")
endif()
