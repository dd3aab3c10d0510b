// The threads behind the parallel loops of the `cpu` back end.
#pragma once

#include <cstdint>

namespace skerry::detail {

// Calls `run(context, task)` for each task below `tasks`, on the calling thread and on up to
// `threads - 1` helpers, which take the tasks in order as they come free. If any throw, one of the
// exceptions is thrown once all have run.
//
// The caller never waits for a helper that has not started. So a busy machine, or one that cannot
// start more threads, costs only the help, and a task must not wait for a later one to begin. A
// loop inside a task runs on that task's thread alone.
void run_tasks(int threads, std::int64_t tasks, void (*run)(const void*, std::int64_t),
               const void* context);

}  // namespace skerry::detail
