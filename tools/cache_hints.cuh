// The cache hints that nvcc has and clang lacks, declared so that tools/lint can parse their uses.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
template <class T>
__device__ T __ldca(const T* word);
template <class T>
__device__ void __stwb(T* word, T value);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
