suite_sources += suites/jit/checks.c suites/jit/jit.c suites/jit/jit_case.h suites/jit/kernels.c \
	suites/jit/nesting.c
kernel_files += suites/jit/jit.kernel
native_files += \
	suites/jit/affine_c.native \
	suites/jit/affine_glsl.native \
	suites/jit/affine_spirv.native \
	suites/jit/warp.native
template_files += suites/jit/subgroup.template
