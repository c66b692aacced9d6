/*!
# Each test's name starts with its verdict on a right driver.
[config]
name: What piglit's comparisons mean
kernel_name: copy
build_options: -D STEP=3

[test]
name: pass 2 ulp above a power of two
arg_in: 0 buffer float[1] 0x1.000004p0
arg_out: 1 buffer float[1] 1 tolerance 2 ulp

[test]
name: pass 2 ulp below a power of two   # The spacing above counts on both sides.
arg_in: 0 buffer float[1] 0x1.fffff8p-1
arg_out: 1 buffer float[1] 1 tolerance 2 ulp

[test]
name: fail 3 ulp
arg_in: 0 buffer float[1] 0x1.000006p0
arg_out: 1 buffer float[1] 1 tolerance 2 ulp

[test]
name: fail overflow
arg_in: 0 buffer float[1] inf
arg_out: 1 buffer float[1] 0x1.fffffcp127 tolerance 4 ulp

[test]
name: pass zeros and NaNs
global_size: 3 0 0
arg_in: 0 buffer uint[3] 0x80000000 0xffc00123 0xff800000
arg_out: 1 buffer float[3] 0.0 nan -INFINITY

[test]
name: pass overlooked
global_size: 4 0 0
arg_in: 0 buffer float[4] 1 inf -0x1.fffffcp127 inf
arg_out: 1 buffer float[4] 1 nan -inf 0x1.fffffep127 tolerance 2 ulp

[test]
name: fail zero for NaN
arg_in: 0 buffer float[1] 0
arg_out: 1 buffer float[1] nan tolerance 2 ulp

[test]
name: fail 3 ulp from overflow
arg_in: 0 buffer float[1] 0x1.fffffap127
arg_out: 1 buffer float[1] inf tolerance 2 ulp

[test]
name: fail wrong infinity
arg_in: 0 buffer float[1] -inf
arg_out: 1 buffer float[1] inf tolerance 2 ulp

[test]
name: fail far from the largest
arg_in: 0 buffer float[1] 1
arg_out: 1 buffer float[1] 0x1.fffffep127 tolerance 2 ulp

[test]
name: fail infinity for exactly the largest
arg_in: 0 buffer float[1] inf
arg_out: 1 buffer float[1] 0x1.fffffep127

[test]
name: fail NaN for infinity
arg_in: 0 buffer float[1] nan
arg_out: 1 buffer float[1] inf

[test]
name: pass any value
arg_in: 0 buffer float[1] nan
arg_out: 1 buffer float[1] 1 tolerance 16777216 ulp

[test]
name: pass absolute
arg_in: 0 buffer float[1] 1.0625
arg_out: 1 buffer float[1] 1 tolerance 0.1

[test]
name: fail absolute
arg_in: 0 buffer float[1] 1.125
arg_out: 1 buffer float[1] 1 tolerance 0.1

[test]
name: pass integers
arg_in: 0 buffer char[4] 010 0x10 -1 255
arg_out: 1 buffer uchar[4] 9 \   # A comment may follow the backslash.
                           15 255 255 tolerance 1

[test]
name: fail integers
arg_in: 0 buffer int[1] -1
arg_out: 1 buffer int[1] 1 tolerance 1

[test]
name: pass truncated half
arg_in: 0 buffer half[2] 0.3 -1.9999
arg_out: 1 buffer ushort[2] 0x34cc 0xbfff

[test]
name: pass repeat in three lanes
global_size: 12 0 0
arg_in: 0 buffer int[12] 1 2 1 77  2 1 2 88  1 2 1 99
arg_out: 1 buffer int3[3] repeat 1 2

[test]
name: fail third lane
global_size: 4 0 0
arg_in: 0 buffer int[4] 1 2 4 3
arg_out: 1 buffer int3[1] 1 2 3

[test]
name: fail unwritten
arg_in: 0 buffer int[1] 0
arg_out: 1 buffer int[2] 0 0

[test]
name: pass kept
arg_in: 0 buffer int[1] 5
arg_in: 1 buffer uchar[8] repeat 1
arg_out: 1 buffer int[2] 5 0x01010101

[test]
name: pass expected failure
expect_test_fail: true
arg_in: 0 buffer int[1] 1
arg_out: 1 buffer int[1] 2

[test]
name: fail expected failure
expect_test_fail: true
arg_in: 0 buffer int[1] 1
arg_out: 1 buffer int[1] 1

[test]
name: pass no outputs
arg_in: 0 buffer int[1] random
arg_in: 1 buffer int[1] 0

[test]
name: pass arguments and launch
kernel_name: describe
dimensions: 2
global_size: 2 3 0
global_offset: 7 0 0
arg_out: 0 buffer int[7] 2 1 7 30 1 3 0x40000000
arg_in: 1 int3 10 20 30
arg_in: 2 buffer int[1] NULL
arg_in: 3 buffer long[4] NULL
arg_in: 4 float 2

[test]
name: skip non-uniform groups
global_size: 3 0 0
local_size: 2 0 0
arg_in: 0 buffer int[3] 1 2 3
arg_out: 1 buffer int[3] 1 2 3
!*/

kernel void copy(global const uint *from, global uint *to)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void describe(global int *out, int3 vector, global int *absent, local long *shared, int bits)
{
    if (get_group_id(0) || get_group_id(1))
        return;
    shared[3] = STEP;
    out[0] = get_work_dim();
    out[1] = get_local_size(1);
    out[2] = get_global_id(0);
    out[3] = vector.z;
    out[4] = !absent;
    out[5] = shared[3];
    out[6] = bits;
}
