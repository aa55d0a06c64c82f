// A read of shared memory between two barriers must stay there.
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Words { uint words[]; };

shared uint board[4];

void main() {
    uint me = gl_LocalInvocationIndex;
    board[me] = words[me];
    barrier();
    uint seen = board[(me + 1u) % 4u];
    barrier();
    uint mixed = seen * 31u;
    board[me] += 7u;
    words[me] = mixed;
}
