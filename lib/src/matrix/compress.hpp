// Turns entries in any order into CSR: sorted by row, then column, with duplicates summed in input
// order. Matrices and graphs both go through it.
//
//   compress<Offset, T>(on, rows, columns, count, position_of, values)
//
// `position_of(i)` gives the `position` of entry i, which must be inside the matrix. `values`
// points to `count` items of `T`, and is ignored when `T` is `no_value`. The call waits.
#pragma once

#ifdef __CUDACC__
#include "matrix/compress_gpu.cuh"
#else
#include "matrix/compress_cpu.hpp"
#endif
