#version 450
// Continue, break and return from switches inside loops inside switches.
layout(local_size_x = 1) in;

layout(std140, set = 0, binding = 0) uniform In { int n; } u;
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

uint cursor = 0u;
void puti(int v) { o[cursor++] = uint(v); }

int walk(int limit) {
    int sum = 0, i = 0;
    do {
        switch (i % 4) {
        default: sum += 1;
        case 1:
            for (int j = 0;; j++) {
                switch (j + i) { case 2: continue; case 5: return sum; case 0: sum += 1000; }
                if (j > 1) break;
                sum += 10;
            }
            if (i == 1) continue;
        case 2: sum *= 2; break;
        }
        sum += 100;
    } while (++i < limit || (sum++ & 7) == 3);
    return -sum;
}

void main() {
    for (int limit = 0; limit < u.n; limit++) puti(walk(limit));
}
