// More Private variables than a function may have parameters.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint seed, sum; } data;

#define TIMES_4(f, name) f(name##a) f(name##b) f(name##c) f(name##d)
#define TIMES_16(f, name) TIMES_4(f, name##a) TIMES_4(f, name##b) TIMES_4(f, name##c) TIMES_4(f, name##d)
#define TIMES_64(f, name) TIMES_16(f, name##a) TIMES_16(f, name##b) TIMES_16(f, name##c) TIMES_16(f, name##d)
#define EACH(f) TIMES_64(f, a) TIMES_64(f, b) TIMES_64(f, c) TIMES_64(f, d) TIMES_4(f, e)

#define DECLARE(name) uint name = 3u;
#define MIX(name) name += sum; sum = sum * 5u + name;
EACH(DECLARE)
shared uint total;

void mix_all(uint sum) {
    EACH(MIX)
    total = sum;
}

void main() {
    mix_all(data.seed);
    mix_all(total);
    data.sum = total;
}
