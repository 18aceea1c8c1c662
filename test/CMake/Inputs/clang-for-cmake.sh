#!/bin/sh
# CMake identifies Clang by compiling for sm_52, which CUDA 13 has dropped.
for argument; do
  shift
  if [ "$argument" = --cuda-gpu-arch=sm_52 ]; then argument=--cuda-gpu-arch=sm_80; fi
  set -- "$@" "$argument"
done
exec clang++ "$@"
