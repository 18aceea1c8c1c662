//===- C.inc - Models of the C library, OpenMP and OpenACC ----------------===//
//
// Allocation is taken to succeed. The heap is host memory unless the compiler
// moves it.
//
//===----------------------------------------------------------------------===//

// Memory.
"malloc|_mm_malloc (bytes, ...): return allocate(heap, bytes)",
"calloc (count, size): return allocate(host, count * size)",
"aligned_alloc|memalign (alignment, bytes): return allocate(host, bytes)",
"realloc (p, bytes): free_as(heap, p); return allocate(host, bytes)",
"valloc|alloca (bytes): return allocate(host, bytes)",
"mmap (where, bytes, ...): return allocate(host, bytes)",
"strdup|strndup (...): return allocate(host)",
"posix_memalign (out, alignment, bytes): *out = allocate(host, bytes); return "
    "0",
"free|_mm_free (p): free_as(heap, p)",
"memcpy|memmove (to, from, bytes): copy(to, from, bytes); return to",
"memset (p, byte, bytes): fill(p, byte, bytes); return p",

// Functions that use memory and keep no pointer.
"strlen|atoi|atol|atof (s): read(s); return input()",
"strcmp (a, b): read(a); read(b); return text(a) == text(b) ? 0 : input() ? 1 "
    ": -1",
"memcmp|strncmp|strcat|strcpy|strncpy|fgets|fputs|puts|fread|fwrite|read|write|scanf|fscanf|sscanf "
    "(...): touch(...); return input()",
"printf (format, ...): print(format, ...); return input()",
"fprintf (file, format, ...): print(format, ...); return input()",
"sprintf (to, format, ...): write(to); print(format, ...); return input()",
"snprintf (to, size, format, ...): write(to); print(format, ...); return "
    "input()",
"qsort (base, count, size, compare): touch(base); escape(compare)",
"sincos*|__sincos*|modf*|frexp* (...): touch(...); return data()",

// Control.
"setjmp|_setjmp|sigsetjmp|__sigsetjmp (...): reenter(); return unknown()",
"fork|vfork|daemon (...): fork(); return input()",
"pthread_create (thread, attributes, f, argument): write(thread); "
    "concurrently(invoke(f, argument)); return 0",
"pthread_mutex_lock|pthread_barrier_wait|sem_wait|sleep|usleep|nanosleep "
    "(...): yield(); return input()",
"pthread_join|pthread_cond_wait|pthread_cond_timedwait (...): yield(); "
    "touch(...); return input()",

// OpenMP and OpenACC. Their devices may be the host.
"omp_target_alloc|acc_malloc (bytes, ...): return allocate(unknown, bytes)",
"omp_get_mapped_ptr|acc_deviceptr|acc_copyin|acc_create (...): return "
    "unknown()",
