/* An OpenCL layer that makes a real driver misbehave, as environment variables say:
 *   FAULT_FROM, FAULT_TO  rewrite kernel source
 *   FAULT_IN, FAULT_BESIDE  limit any fault to programs whose source holds these texts
 *   FAULT_ONCE            a file; the first process to build such a program removes it, and no
 *                         other has the fault
 *   FAULT_AT              with drop-launch, the number of the one launch to drop
 *   FAULT_AFTER           the number of launches for which a process still works as it should
 *   FAULT_QUERY           the number of a device query that fails
 *   FAULT                 crash-, hang-, fail-, kill- or starve- with probe, open, build, launch
 *                         or close;
 *                         or drop-launch, slow-launch, lose-device, change-modes, hostile,
 *                         embedded, sticky-options, no-f64, scribble-read */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <fenv.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

static const struct _cl_icd_dispatch *next;
static struct _cl_icd_dispatch own;
static bool source_is_marked = true;
static guint64 launches;

static const char hostile_text[] = "<b>&\"]]>\x01\x1b[31m\xff\xfe\xef\xbf\xbf=1+1";

static bool is_fault(const char *name)
{
    const char *after = g_getenv("FAULT_AFTER");
    return source_is_marked && g_strcmp0(g_getenv("FAULT"), name) == 0 &&
           (!after || launches > g_ascii_strtoull(after, NULL, 10));
}

/* Returns whether the call is to fail. */
static bool misbehave(const char *step)
{
    g_autofree char *crash = g_strconcat("crash-", step, NULL);
    g_autofree char *hang = g_strconcat("hang-", step, NULL);
    g_autofree char *fail = g_strconcat("fail-", step, NULL);
    g_autofree char *kill = g_strconcat("kill-", step, NULL);
    g_autofree char *starve = g_strconcat("starve-", step, NULL);
    if (is_fault(kill))
        raise(SIGKILL);
    /* The process keeps the memory that it has, and gets no more. */
    if (is_fault(starve))
        setrlimit(RLIMIT_AS, &(struct rlimit){ 1 << 20, 1 << 20 });
    if (is_fault(crash)) {
        printf("last words %s\n", hostile_text);
        abort();
    }
    if (is_fault(hang)) {
        /* As a driver's linker might, a second process hangs too. */
        printf("hanging as process %d\n", (int)fork());
        for (;;)
            pause();
    }
    return is_fault(fail);
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *devices, cl_uint *count)
{
    return misbehave("probe") ? CL_OUT_OF_RESOURCES
                              : next->clGetDeviceIDs(platform, type, room, devices, count);
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void *value,
                              size_t *size)
{
    const char *text = NULL, *failing = g_getenv("FAULT_QUERY");
    if (failing && g_ascii_strtoull(failing, NULL, 0) == name)
        return CL_OUT_OF_RESOURCES;
    if (is_fault("no-f64") && name == CL_DEVICE_EXTENSIONS)
        text = "cl_khr_byte_addressable_store";
    if (is_fault("hostile") && (name == CL_DEVICE_NAME || name == CL_DRIVER_VERSION))
        text = hostile_text;
    if (is_fault("embedded") && name == CL_DEVICE_PROFILE)
        text = "EMBEDDED_PROFILE";
    if (!text)
        return next->clGetDeviceInfo(device, name, room, value, size);
    if (size)
        *size = strlen(text) + 1;
    if (value)
        g_strlcpy(value, text, room);
    return CL_SUCCESS;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *status)
{
    if (!misbehave("open"))
        return next->clCreateContext(properties, count, devices, notify, data, status);
    *status = CL_DEVICE_NOT_AVAILABLE;
    return NULL;
}

static cl_int release_context(cl_context context)
{
    misbehave("close");
    return next->clReleaseContext(context);
}

static bool holds(const GString *source, const char *variable)
{
    return !g_getenv(variable) || strstr(source->str, g_getenv(variable));
}

static cl_program create_program(cl_context context, cl_uint count, const char **texts,
                                 const size_t *lengths, cl_int *status)
{
    g_assert(count == 1 && !lengths);
    g_autoptr(GString) source = g_string_new(texts[0]);
    source_is_marked = holds(source, "FAULT_IN") && holds(source, "FAULT_BESIDE") &&
                       (!g_getenv("FAULT_ONCE") || unlink(g_getenv("FAULT_ONCE")) == 0);
    if (g_getenv("FAULT_FROM") && source_is_marked)
        g_string_replace(source, g_getenv("FAULT_FROM"), g_getenv("FAULT_TO"), 0);
    if (!misbehave("build"))
        return next->clCreateProgramWithSource(context, 1, (const char *[]){ source->str }, NULL,
                                               status);
    *status = CL_OUT_OF_HOST_MEMORY;
    return NULL;
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *data)
{
    static char kept[4096];
    if (is_fault("sticky-options")) {
        g_strlcat(kept, " ", sizeof kept);
        g_strlcat(kept, options ? options : "", sizeof kept);
        options = kept;
    }
    return next->clBuildProgram(program, count, devices, options, notify, data);
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *global, const size_t *local,
                             cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    launches++;
    if (misbehave("launch"))
        return CL_OUT_OF_RESOURCES;
    if (is_fault("slow-launch"))
        g_usleep(G_USEC_PER_SEC / 2);
    const char *only = g_getenv("FAULT_AT");
    if (is_fault("drop-launch") && (!only || g_ascii_strtoull(only, NULL, 10) == launches))
        return next->clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
    return next->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                        wait_list, event);
}

/* Changes the first result of a small buffer of floats, and leaves its guards alone. */
static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t bytes, void *to, cl_uint waits, const cl_event *wait_list,
                          cl_event *event)
{
    cl_int status = next->clEnqueueReadBuffer(queue, buffer, blocking, offset, bytes, to, waits,
                                              wait_list, event);
    if (is_fault("scribble-read") && bytes >= sizeof(float) && bytes <= 64)
        *(float *)to += 1;
    return status;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    cl_int status = next->clWaitForEvents(count, events);
    if (is_fault("change-modes"))
        fesetround(FE_UPWARD);
    return is_fault("lose-device") ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : status;
}

EXPORT cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

EXPORT cl_int clInitLayer(cl_uint num_entries, const struct _cl_icd_dispatch *target_dispatch,
                          cl_uint *num_entries_ret,
                          const struct _cl_icd_dispatch **layer_dispatch_ret)
{
    next = target_dispatch;
    own.clGetDeviceIDs = get_device_ids;
    own.clGetDeviceInfo = get_device_info;
    own.clCreateContext = create_context;
    own.clReleaseContext = release_context;
    own.clCreateProgramWithSource = create_program;
    own.clBuildProgram = build_program;
    own.clEnqueueNDRangeKernel = enqueue_kernel;
    own.clEnqueueReadBuffer = read_buffer;
    own.clWaitForEvents = wait_for_events;
    *num_entries_ret = MIN(num_entries, sizeof own / sizeof(void *));
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}
