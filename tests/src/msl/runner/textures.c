// The values that textures give, and the texels that were written.
#include "runner.h"

#include <math.h>

enum { MAX_TEXELS = 1 << 16 };

// As `__texel_address` in texel.h.
struct address { uint64_t texture; uint32_t x, y, z, layer, level, sample; };

struct texel {
    struct address address;
    char kind;
    uint32_t words[4];
    // A thread need not see its own write until it has called `fence`. Here it does not.
    bool is_unfenced;
    uint32_t writer;
    // One that only atomics have touched counts as written if it no longer has its first value.
    bool is_atomic;
    uint32_t initial;
};

// A hash table, in which a free place has no kind.
static struct texel texels[MAX_TEXELS];
// Its places that are taken.
static struct texel *written[MAX_TEXELS];
static int written_count;

static uint64_t mix(uint64_t bits) {
    for (int round = 0; round < 3; round++) bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15 + 1;
    return bits;
}

float __msl_noise(uint64_t seed) { return (mix(seed) >> 40) / 16777216.0f; }

float __msl_smooth(uint64_t seed, const float *arguments, int count) {
    double angle = 2 * M_PI * __msl_noise(seed);
    for (int i = 0; i < count; i++) {
        double weight = 1 + 2 * __msl_noise(mix(seed) + i + 1);
        angle += isfinite(arguments[i]) ? weight * arguments[i] : weight;
    }
    return 0.5 + 0.45 * sin(angle);
}

static struct texel *find(const struct address *address) {
    uint64_t at = mix(mix(mix(mix(address->texture) + address->x) + address->y) + address->z) + address->layer;
    for (;; at++) {
        struct texel *texel = &texels[at % MAX_TEXELS];
        if (!texel->kind || memcmp(&texel->address, address, sizeof *address) == 0) return texel;
    }
}

static void add(struct texel *texel) {
    written[written_count++] = texel;
    if (written_count == MAX_TEXELS) die("too many texels are written");
}

static bool has_changed(const struct texel *texel) { return !texel->is_atomic || texel->words[0] != texel->initial; }

// Tells whether the texel has been written.
bool __msl_load_texel(const struct address *address, uint32_t words[4]) {
    struct texel *texel = find(address);
    if (!texel->kind) return false;
    bool is_stale = job.textures_need_fence && texel->is_unfenced && texel->writer == __msl_invocation();
    if (is_stale || !has_changed(texel)) return false;
    memcpy(words, texel->words, sizeof texel->words);
    return true;
}

void __msl_store_texel(const struct address *address, char kind, const uint32_t words[4]) {
    struct texel *texel = find(address);
    if (!texel->kind) add(texel);
    *texel = (struct texel){*address, kind, .is_unfenced = true, .writer = __msl_invocation()};
    memcpy(texel->words, words, sizeof texel->words);
}

void *__msl_atomic_texel(const struct address *address, char kind, uint32_t initial) {
    struct texel *texel = find(address);
    if (!texel->kind) {
        add(texel);
        *texel = (struct texel){*address, kind, {initial}, .is_atomic = true, .initial = initial};
    }
    return texel->words;
}

void __msl_fence(uint64_t texture) {
    for (int i = 0; i < written_count; i++)
        if (written[i]->address.texture == texture && written[i]->writer == __msl_invocation())
            written[i]->is_unfenced = false;
}

void report_texels(void) {
    for (int i = 0; i < written_count; i++) {
        if (!has_changed(written[i])) continue;
        struct address at = written[i]->address;
        for (int channel = 0; channel < 4; channel++)
            fprintf(events, "texel %llu %u %u %u %u %u %d %d %u\n", (unsigned long long)at.texture, at.x, at.y, at.z,
                    at.layer, at.level, channel, written[i]->kind, written[i]->words[channel]);
    }
}
