all: main.o ops.o
main.o: src/main.cpp
	c++ -Iinclude -DTABLE_SIZE=512 -c $<
ops.o: src/ops.cu
	nvcc -Iinclude -DTABLE_SIZE=512 -arch=sm_80 -Xcompiler -fPIC,-Wall -c $<
