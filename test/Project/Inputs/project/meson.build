project('sample', 'cpp', 'cuda')
executable('sample', 'src/main.cpp', 'src/ops.cu', include_directories: 'include',
           cpp_args: '-DTABLE_SIZE=512', cuda_args: ['-DTABLE_SIZE=512', '-arch=sm_80', '-lineinfo'])
