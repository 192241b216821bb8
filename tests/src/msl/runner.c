// Runs one of the kernels that it is linked with. Each thread of a threadgroup is a coroutine,
// which yields at barriers and SIMD-group functions.
//
// Standard input holds a `struct job`, then a `struct buffer` and its bytes for each buffer.
// Standard output gets the buffers' bytes after the run. Empty input runs nothing.
#define _XOPEN_SOURCE 700
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

enum { STACK_SIZE = 1 << 20, SIMD_WIDTH = 32, MAX_CALL_DEPTH = 64, MAX_VARIABLES = 256, CPU_SECONDS = 20 };
// Fills memory that a kernel should not read before it writes, or not touch at all.
enum { POISON = 0xCD };

struct job { uint64_t kernel, groups[3], group_size[3], buffer_count; };
struct buffer { uint64_t address, size; };

// The built-in values, in the order of `BUILT_INS` in run.rs.
struct built_ins {
    uint32_t in_grid[3], in_group[3], group[3], groups[3], group_size[3], grid_size[3];
    uint32_t index, simd_width, lane, simd_group, simd_groups;
};

extern void (*const __msl_kernels[])(struct built_ins *);

struct thread {
    enum { READY, AT_BARRIER, AT_EXCHANGE, DONE } state;
    ucontext_t context;
    char *stack;
    void *outermost_frame;
    struct built_ins built_ins;
    bool failed_last_exchange;
    // While at an exchange: the return addresses from the innermost call out, and the operands.
    void *calls[MAX_CALL_DEPTH];
    int depth;
    const void *value;
    size_t value_size;
    char *lanes;
    uint32_t active;
};

static struct job job;
static struct thread *threads, *current;
static uint32_t thread_count;
static ucontext_t scheduler;
static struct { int id; void *memory; } variables[MAX_VARIABLES];
static int variable_count;

static void die(const char *why) {
    fprintf(stderr, "%s\n", why);
    _exit(1);
}

static void crashed(int signal) {
    die(signal == SIGFPE    ? "integer division by zero or overflow"
        : signal == SIGXCPU ? "the kernel does not end"
                            : "invalid memory access");
}

static void yield(int state) {
    current->state = state;
    swapcontext(&current->context, &scheduler);
}

void __msl_out_of_range(void) { die("an index or a bit field is out of range"); }
void __msl_barrier(void) { yield(AT_BARRIER); }
uint32_t __msl_lane(void) { return current->built_ins.lane; }
bool __msl_fails_spuriously(void) { return current->failed_last_exchange = !current->failed_last_exchange; }

void *__msl_threadgroup(int id, size_t size) {
    for (int i = 0; i < variable_count; i++)
        if (variables[i].id == id) return variables[i].memory;
    if (variable_count == MAX_VARIABLES) die("too many threadgroup variables");
    variables[variable_count].id = id;
    return variables[variable_count++].memory = memset(aligned_alloc(64, (size + 63) & ~63ul), POISON, size);
}

// Gives `lanes` the value of each thread of the SIMD-group at this same call, and returns their mask.
uint32_t __msl_exchange(const void *value, size_t size, void *lanes) {
    current->value = value, current->value_size = size, current->lanes = lanes, current->depth = 0;
    void **frame = __builtin_frame_address(0);
    for (; frame != current->outermost_frame; frame = frame[0]) {
        if (current->depth == MAX_CALL_DEPTH) die("calls are nested too deeply");
        current->calls[current->depth++] = frame[1];
    }
    yield(AT_EXCHANGE);
    return current->active;
}

// Unoptimised code lies in source order, so this tells which thread waits earlier in the program.
static intptr_t compare_positions(const struct thread *a, const struct thread *b) {
    for (int i = a->depth - 1, k = b->depth - 1; i >= 0 && k >= 0; i--, k--)
        if (a->calls[i] != b->calls[k]) return (intptr_t)a->calls[i] - (intptr_t)b->calls[k];
    return 0;
}

// Completes the earliest exchange in one SIMD-group. Threads that are ahead wait for the others.
static bool complete_exchange(struct thread *group, uint32_t count) {
    struct thread *earliest = NULL;
    for (struct thread *it = group; it < group + count; it++)
        if (it->state == AT_EXCHANGE && (!earliest || compare_positions(it, earliest) < 0)) earliest = it;
    if (!earliest) return false;
    uint32_t active = 0;
    for (uint32_t lane = 0; lane < count; lane++)
        if (group[lane].state == AT_EXCHANGE && compare_positions(&group[lane], earliest) == 0) active |= 1u << lane;
    for (uint32_t to = 0; to < count; to++) {
        if (!(active >> to & 1)) continue;
        group[to].active = active, group[to].state = READY;
        for (uint32_t from = 0; from < count; from++)
            if (active >> from & 1)
                memcpy(group[to].lanes + from * earliest->value_size, group[from].value, earliest->value_size);
    }
    return true;
}

// Lets waiting threads go on, and tells whether there were any.
static bool release_threads(void) {
    bool released = false;
    for (uint32_t first = 0; first < thread_count; first += SIMD_WIDTH) {
        uint32_t left = thread_count - first;
        released |= complete_exchange(threads + first, left < SIMD_WIDTH ? left : SIMD_WIDTH);
    }
    if (released) return true;
    for (struct thread *it = threads; it < threads + thread_count; it++)
        if (it->state == AT_BARRIER) it->state = READY, released = true;
    return released;
}

static void thread_main(void) {
    current->outermost_frame = __builtin_frame_address(0);
    __msl_kernels[job.kernel](&current->built_ins);
    current->state = DONE;
}

static struct built_ins built_ins_of(uint32_t group, uint32_t index) {
    struct built_ins it = {.index = index, .simd_width = SIMD_WIDTH, .lane = index % SIMD_WIDTH};
    it.simd_group = index / SIMD_WIDTH;
    it.simd_groups = (thread_count + SIMD_WIDTH - 1) / SIMD_WIDTH;
    for (int axis = 0; axis < 3; group /= job.groups[axis], index /= job.group_size[axis], axis++) {
        it.groups[axis] = job.groups[axis];
        it.group_size[axis] = job.group_size[axis];
        it.grid_size[axis] = it.groups[axis] * it.group_size[axis];
        it.group[axis] = group % it.groups[axis];
        it.in_group[axis] = index % it.group_size[axis];
        it.in_grid[axis] = it.group[axis] * it.group_size[axis] + it.in_group[axis];
    }
    return it;
}

static void run_threadgroup(uint32_t group) {
    for (uint32_t index = 0; index < thread_count; index++) {
        struct thread *it = &threads[index];
        it->state = READY;
        it->built_ins = built_ins_of(group, index);
        if (!it->stack) it->stack = malloc(STACK_SIZE);
        getcontext(&it->context);
        it->context.uc_stack = (stack_t){.ss_sp = it->stack, .ss_size = STACK_SIZE};
        it->context.uc_link = &scheduler;
        makecontext(&it->context, thread_main, 0);
    }
    // The last thread runs first, so that code which lets thread 0 prepare needs its barrier.
    do {
        for (uint32_t index = thread_count; index-- > 0;)
            if ((current = &threads[index])->state == READY) swapcontext(&scheduler, &current->context);
    } while (release_threads());
    while (variable_count) free(variables[--variable_count].memory);
}

// The pages around a buffer are unmapped, and the rest of its own pages is poison.
static void pages_of(struct buffer buffer, unsigned char **start, unsigned char **end) {
    uint64_t page = sysconf(_SC_PAGESIZE);
    *start = (unsigned char *)((buffer.address - 1) / page * page);
    *end = (unsigned char *)((buffer.address + buffer.size + page - 1) / page * page);
}

static struct buffer read_buffer(void) {
    struct buffer buffer;
    unsigned char *start, *end;
    if (fread(&buffer, sizeof buffer, 1, stdin) != 1) die("the input is cut short");
    pages_of(buffer, &start, &end);
    if (mmap(start, end - start, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0) != start)
        die("a buffer's address is taken");
    memset(start, POISON, end - start);
    if (fread((void *)buffer.address, 1, buffer.size, stdin) != buffer.size) die("the input is cut short");
    return buffer;
}

static void write_buffer(struct buffer buffer) {
    unsigned char *start, *end;
    pages_of(buffer, &start, &end);
    for (unsigned char *at = start; at < end; at++)
        if ((uint64_t)at - buffer.address >= buffer.size && *at != POISON) die("a write outside a buffer");
    fwrite((void *)buffer.address, 1, buffer.size, stdout);
}

int main(void) {
    if (fread(&job, sizeof job, 1, stdin) != 1) return 0;
    struct buffer *buffers = calloc(job.buffer_count, sizeof *buffers);
    for (uint64_t i = 0; i < job.buffer_count; i++) buffers[i] = read_buffer();

    thread_count = job.group_size[0] * job.group_size[1] * job.group_size[2];
    if (thread_count == 0 || thread_count > 1024) die("a threadgroup has 1 to 1024 threads");
    threads = calloc(thread_count, sizeof *threads);
    setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS + 1});
    signal(SIGFPE, crashed), signal(SIGSEGV, crashed), signal(SIGBUS, crashed), signal(SIGXCPU, crashed);
    for (uint32_t group = 0; group < job.groups[0] * job.groups[1] * job.groups[2]; group++) run_threadgroup(group);

    for (uint64_t i = 0; i < job.buffer_count; i++) write_buffer(buffers[i]);
}
