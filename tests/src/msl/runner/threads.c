// Each thread of a threadgroup is a coroutine, which yields at barriers, SIMD-group functions and
// derivatives. The vertices or fragments of a run are one threadgroup, and each four fragments a quad.
#include "runner.h"

#include <ucontext.h>

enum { STACK_SIZE = 1 << 20, SIMD_WIDTH = 32, MAX_CALL_DEPTH = 64, MAX_VARIABLES = 256, MAX_LINES = 1 << 16 };

// The built-in values, in the order of `BUILT_INS` in invoke.rs.
struct built_ins {
    uint32_t in_grid[3], in_group[3], group[3], groups[3], group_size[3], grid_size[3];
    uint32_t index, simd_width, lane, simd_group, simd_groups;
};

extern void (*const __msl_functions[])(struct built_ins *);

// Where a function is: its statement, and how many calls and exchanges that statement has made.
struct position { int statement, step; };

struct thread {
    enum { READY, AT_BARRIER, AT_EXCHANGE, DONE } state;
    ucontext_t context;
    char *stack;
    struct built_ins built_ins;
    bool failed_last_exchange, is_discarded;
    // Each function that it is in, from the outermost to `calls[depth]`.
    struct position calls[MAX_CALL_DEPTH];
    int depth;
    // While at an exchange: the operands.
    const void *value;
    size_t value_size;
    char *lanes;
    uint32_t active;
};

// The initialisers of constants may call functions before any thread runs.
static struct thread initialiser;
static struct thread *threads, *current = &initialiser;
static uint32_t thread_count, group_index;
static ucontext_t scheduler;
static struct { int id; void *memory; } variables[MAX_VARIABLES];
static int variable_count;

static void yield(int state) {
    current->state = state;
    swapcontext(&current->context, &scheduler);
}

uint32_t __msl_invocation(void) { return group_index * thread_count + current->built_ins.index; }
bool __msl_is_fragment(void) { return job.is_fragment; }
bool __msl_is_discarded(void) { return current->is_discarded; }

void __msl_discard(void) {
    fprintf(events, "discarded %u\n", __msl_invocation());
    current->is_discarded = true;
    if (job.discard_ends_thread) yield(DONE);
}

// What a discarded fragment computes is dropped, so it may lack a neighbour.
void __msl_missing_lane(void) {
    if (!current->is_discarded) fprintf(events, "missing-lane %u\n", __msl_invocation());
}

void __msl_enter(void) {
    current->calls[current->depth].step++;
    if (++current->depth == MAX_CALL_DEPTH) die("calls are nested too deeply");
}

void __msl_leave(void) { current->depth--; }

void __msl_statement(int statement, int line) {
    static bool is_reached[MAX_LINES];
    current->calls[current->depth] = (struct position){statement, 0};
    if (!events || line >= MAX_LINES || is_reached[line]) return;
    is_reached[line] = true;
    fprintf(events, "line %d\n", line);
}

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
    current->value = value, current->value_size = size, current->lanes = lanes;
    current->calls[current->depth].step++;
    yield(AT_EXCHANGE);
    return current->active;
}

// Below zero if `a` waits earlier in the program than `b`.
static int compare_positions(const struct thread *a, const struct thread *b) {
    for (int i = 0; i <= a->depth && i <= b->depth; i++) {
        if (a->calls[i].statement != b->calls[i].statement) return a->calls[i].statement - b->calls[i].statement;
        if (a->calls[i].step != b->calls[i].step) return a->calls[i].step - b->calls[i].step;
    }
    return a->depth - b->depth;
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
    __msl_functions[job.function](&current->built_ins);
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

static void run_threadgroup(void) {
    for (uint32_t index = 0; index < thread_count; index++) {
        struct thread *it = &threads[index];
        it->state = READY;
        it->built_ins = built_ins_of(group_index, index);
        it->calls[0] = (struct position){0, 0};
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

void run_threads(void) {
    thread_count = job.group_size[0] * job.group_size[1] * job.group_size[2];
    if (thread_count == 0 || thread_count > 1024) die("a threadgroup has 1 to 1024 threads");
    threads = calloc(thread_count, sizeof *threads);
    for (group_index = 0; group_index < job.groups[0] * job.groups[1] * job.groups[2]; group_index++) run_threadgroup();
}
