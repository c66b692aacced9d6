# The run-time compilers.
suite_sources += suites/jit/checks.c suites/jit/jit.c suites/jit/jit.h suites/jit/kernels.c \
	suites/jit/nesting.c
kernel_files += \
	suites/jit/affine.kernel \
	suites/jit/affine_glsl.kernel \
	suites/jit/affine_spirv.kernel \
	suites/jit/stride.kernel \
	suites/jit/subgroup.kernel \
	suites/jit/tail.kernel \
	suites/jit/warp.kernel
template_files += suites/jit/subgroup.template
