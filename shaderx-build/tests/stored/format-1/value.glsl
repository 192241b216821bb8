#define VALUE (7000u + MORE)
