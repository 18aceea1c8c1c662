//===- Standard.inc - Models of the rest of the C++ library ---------------===//
//
// Thin wrappers, such as std::function and std::variant, need no model:
// Library.cpp lists the headers whose source is followed.
//
//===----------------------------------------------------------------------===//
"class std::reference_wrapper: refers()",
"std::is_constant_evaluated|__is_constant_evaluated "
    "cuda::std::is_constant_evaluated (): return 0",
// A guard asks these whether its scope has failed. That is a flag, not a count,
// and it may say whether the scope got as far as a wait.
"std::uncaught_exception|uncaught_exceptions (): may_wait(); return unknown() ? 1 : 0",
// What a three-way comparison yields is not tracked.
"std::operator<|operator>|operator<=|operator>=|operator==|operator!= "
    "(order: std::strong_ordering|std::weak_ordering|std::partial_ordering, zero): return unknown()",

// Sizes are often the smaller or larger of two.
"std::min cuda::std::min (a: integer, b): return min(a, b)",
"std::max cuda::std::max (a: integer, b): return max(a, b)",
"std::clamp cuda::std::clamp (x: integer, low, high): return min(max(x, low), high)",

// Algorithms. Thrust leaves a copy between ranges of one type to the runtime.
"std::copy|uninitialized_copy (first: iterator, last, to: alike): copy_elements(address(to), address(first), address(last) - address(first)); return unknown()",
"std::copy_n|uninitialized_copy_n (first: iterator, count, to: alike): copy_elements(address(to), address(first), count); return unknown()",
"thrust::copy|uninitialized_copy (first: iterator, last, to: alike): may_wait(); copy_elements(address(to), address(first), address(last) - address(first)); return unknown()",
"thrust::copy_n|uninitialized_copy_n (first: iterator, count, to: alike): may_wait(); copy_elements(address(to), address(first), count); return unknown()",
"std::for_each (first: iterator, last, f): for (i < address(last) - "
    "address(first)) invoke(f, address(first)[i]); return f",

// Streams and text.
"std::basic_ostream::write (p, count): if (usually(count, 1)) read(p); return *this",
"std::basic_ostream::operator<< (p: pointer): return *this",
"std::basic_ostream::operator<< (x: integer): return *this",
"std::to_string (x): result.data = unknown(); result.text = input()",
"std::operator<< (out, s: text): read(s); return out",
"std::basic_istream::read|getline|get (p: pointer, count, ...): if (usually(count, 1)) write(p); return *this",
"std::basic_istream::operator>> (x): touch(x); return *this",
"std::from_chars|to_chars (first, last, ...): if (usually(last - first, 1)) touch(first); touch(...)",

// Threads.
"std::thread|jthread::constructor (f: callable, ...): concurrently(invoke(f, "
    "...))",
"class std::future|shared_future: field(box, 0)",

// Policy 2 is std::launch::deferred.
"std::async (policy: integer, f, ...): result.box = allocate(unknown); if "
    "(policy == 2) { write(result.box); escape(f, ...) } else "
    "concurrently(construct(result.box, invoke(f, ...)))",
"std::async (f, ...): result.box = allocate(unknown); "
    "concurrently(construct(result.box, invoke(f, ...)))",
"std::future|shared_future::constructor|operator= (other: self): box = other.box; return *this",
"std::future|shared_future::get (): yield(); return *box",
"class std::once_flag: field(done)",
"std::call_once (flag, f, ...): if (!flag.done) { flag.done = 1; invoke(f, "
    "...) }",
"std::thread|jthread::join std::future|shared_future::wait* "
    "std::mutex|recursive_mutex|shared_mutex|unique_lock::lock "
    "std::this_thread::sleep_*|yield std::latch|barrier::wait|arrive_and_wait "
    "std::counting_semaphore::acquire (...): yield(); return input()",
"std::lock_guard|unique_lock|scoped_lock|shared_lock::constructor (...): "
    "yield()",
"std::atomic::load|conversion|wait (...): yield(); return unknown()",
"std::condition_variable|condition_variable_any::wait* (...): yield(); "
    "escape(...); return unknown()",

// A coroutine that is resumed may write through all that it was given.
"std::coroutine_handle::resume|operator() (): escape()",
