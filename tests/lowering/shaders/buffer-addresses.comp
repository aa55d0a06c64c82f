// Buffer addresses that are themselves in a buffer.
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;

layout(buffer_reference, std430) buffer Node { int value; };
struct Links { Node nodes[12]; };
layout(std430, binding = 0) buffer Data { Node head; Links from, to; } data;

void main() {
    data.to = data.from;
    data.head = data.to.nodes[3];
}
