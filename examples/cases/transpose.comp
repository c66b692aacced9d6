#version 450
layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 0) writeonly buffer Result { int result[]; };
layout(binding = 1) readonly buffer Source { int source[]; };

void main()
{
    uvec2 at = gl_GlobalInvocationID.xy;
    result[at.x * 2u + at.y] = source[at.y * 4u + at.x];
}
