// What lets one definition be compiled for the host by the C++ compiler and for the device by nvcc.
#pragma once

// SKERRY_PORTABLE marks a function or lambda that runs wherever the file is compiled for. Such
// definitions differ between the compilers, so they live in `inline namespace SKERRY_COMPILER`.
#ifdef __CUDACC__
#define SKERRY_PORTABLE __device__
#define SKERRY_COMPILER for_device
#else
#define SKERRY_PORTABLE
#define SKERRY_COMPILER for_host
#endif
#ifdef __CUDACC__
#define TUNE(a, b) tune(a, b)
#define TRACE(a) ::skerry::detail::trace(on, a)
#else
#define TUNE(a, b) (b)
#define TRACE(a)
#endif
