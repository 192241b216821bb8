// Runs one of the Metal functions that it is linked with.
//
// Standard input holds a `struct job`, then a `struct buffer` and its bytes for each buffer.
// Standard output gets the buffers' bytes after the run, and then the events. Empty input runs nothing.
#include "runner.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

struct buffer { uint64_t address, size; };

struct job job;
FILE *events;

void die(const char *why) {
    fprintf(stderr, "%s\n", why);
    _exit(1);
}

static void crashed(int signal) {
    die(signal == SIGFPE ? "integer division by zero or overflow"
        : signal == SIGXCPU ? "it does not end"
        : signal == SIGSEGV || signal == SIGBUS ? "invalid memory access"
        : "an index is out of range, or a function ends without a value");
}

void __msl_out_of_range(void) { die("an index or a bit field is out of range"); }

void __msl_output(uint32_t output, uint32_t component, char kind, uint32_t bits) {
    fprintf(events, "output %u %u %u %d %u\n", __msl_invocation(), output, component, kind, bits);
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

    char *text;
    size_t length;
    events = open_memstream(&text, &length);
    setrlimit(RLIMIT_CPU, &(struct rlimit){job.cpu_seconds, job.cpu_seconds + 1});
    const int signals[] = {SIGFPE, SIGSEGV, SIGBUS, SIGXCPU, SIGILL, SIGTRAP};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) signal(signals[i], crashed);
    run_threads();
    report_texels();
    fclose(events);

    for (uint64_t i = 0; i < job.buffer_count; i++) write_buffer(buffers[i]);
    fwrite(text, 1, length, stdout);
}
