// What the parts of the runner share. The functions that start with `__msl_` are called by Metal code.
#define _XOPEN_SOURCE 700
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Fills memory that a function should not read before it writes, or not touch at all.
enum { POISON = 0xCD };

// In the order of `job` in run.rs.
struct job {
    uint64_t function, groups[3], group_size[3];
    uint64_t is_fragment, discard_ends_thread, textures_need_fence;
    uint64_t cpu_seconds, buffer_count;
};

// main.c
extern struct job job;
// Lines of text that tell what happened. outcome.rs reads them.
extern FILE *events;
void die(const char *why);

// threads.c
void run_threads(void);
// The number of the running thread, over all threadgroups.
uint32_t __msl_invocation(void);

// textures.c
void report_texels(void);
