#!/bin/sh
# Usage: reuse-object.sh BUILD COMPILER ARGUMENT...
# Copies the object file from BUILD if that has it, and otherwise compiles.
build=$1
shift
for argument; do
  if [ "${previous:-}" = -o ]; then object=$argument; fi
  previous=$argument
done
built=$build/${object#_deps/launchlint-build/}
if [ -f "$built" ]; then
  echo "$object:" >"$object.d"
  exec cp "$built" "$object"
fi
exec "$@"
