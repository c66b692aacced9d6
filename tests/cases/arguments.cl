typedef struct {
    char tag;
    float3 scale;
    short steps[3];
    long bias;
} Settings;

kernel void values(global float *y, Settings s, int2 pair, global const int *none, uint n)
{
    y[0] = s.tag, y[1] = s.scale.z, y[2] = s.steps[2], y[3] = s.bias;
    y[4] = pair.y, y[5] = none == 0, y[6] = n;
}

kernel void add(global const float *a, global const float *b, global float *y)
{
    size_t i = get_global_id(0);
    y[i] = a[i] + b[i];
}

kernel void images(read_only image2d_t from, sampler_t sampler, read_only image1d_buffer_t row,
                   write_only image2d_t to)
{
    int x = get_global_id(0);
    float4 texel = read_imagef(from, sampler, (float2)(x + 0.5f, 1.5f));
    write_imagef(to, (int2)(x, 0), texel + read_imagef(row, x));
}
