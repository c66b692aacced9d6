/* Operators of vision models: box filtering and pooling. */
#include "suites/vision/vision.h"

#include <math.h>

Kernel *vision_kernel(const char *text, const char *name, const DeviceInfo *device)
{
    Kernel *kernel = kernel_new(text, device_group_size(device, 64), "vision_%s", name);
    /* LLVM pairs a / b and a % b with an instruction that Oclgrind lacks. */
    kernel_bind_text(kernel, "REMAINDER(a, b)", "(((a) + (b)) %% (b))");
    return kernel;
}

int vision_precision(Dtype type)
{
    return MIN(dtypes[type].precision, dtypes[DTYPE_F32].precision);
}

double vision_random(Random *random, Dtype type)
{
    uint64_t one = UINT64_C(1) << (vision_precision(type) - 1);
    double significand = 1 + (double)random_below(random, one) / (double)one;
    double magnitude = ldexp(significand, (int)random_below(random, 16) - 8);
    return random_below(random, 2) ? magnitude : -magnitude;
}

static void list_cases(CaseList *list)
{
    boxes_list(list);
    pooling_list(list);
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    const VisionCase *test = spec;
    test->kernels(test, device, kernels);
}

static void run_case(const void *spec, CaseRun *run)
{
    const VisionCase *test = spec;
    test->run(test, run);
}

const Suite suite_vision = { "vision", list_cases, add_kernels, run_case };
