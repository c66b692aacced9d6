/* What HIP and CUDA share: one language, and run-time compilers with one interface. Each of the
 * two modules links this code and supplies `runtime`. */
#pragma once

#include "backends/source.h"

typedef enum { VENDOR_NVIDIA, VENDOR_AMD } Vendor;

typedef struct {
    char name[256];
    char architecture[256]; /* sm_90, or gfx906 with its feature flags */
    int capability;         /* NVIDIA's, such as 90 */
    int driver_version;     /* 1000 * major + 10 * minor on NVIDIA */
    int max_group_size, max_groups[3], max_shared_bytes;
    size_t memory_bytes;
} RuntimeDevice;

/* An array of texels, with the objects through which kernels reach it. */
typedef struct {
    void *array;
    uint64_t surface, textures[ADDRESS_COUNT];
} RuntimeImage;

typedef struct {
    uint32_t groups[3], group[3];
    unsigned shared_bytes; /* beyond what the code declares */
} LaunchShape;

/* The calls that differ between CUDA's driver API and HIP's runtime. Those that return int give
 * the API's own status, 0 for success. */
typedef struct {
    const char *api;
    Language language;
    Vendor vendor;
    bool has_surfaces;
    /* UNSUPPORTED where there is no driver or no device. */
    bool (*start)(int *device_count, GError **error);
    const char *(*status_name)(int status);
    int (*describe)(int index, RuntimeDevice *device);
    int (*select)(int index);
    int (*load)(void **module, const void *image);
    int (*unload)(void *module);
    int (*find)(void **function, void *module, const char *name);
    int (*allocate)(uint64_t *address, size_t bytes);
    int (*release)(uint64_t address);
    int (*allocate_host)(void **host, size_t bytes);
    int (*release_host)(void *host);
    int (*write)(uint64_t to, const void *from, size_t bytes);
    int (*read)(void *to, uint64_t from, size_t bytes);
    /* The arguments come as `pointers` to each, or else as one `packed` block. */
    int (*launch)(void *function, const LaunchShape *shape, void **pointers, void *packed,
                  size_t packed_bytes);
    int (*synchronize)(void);
    /* release_image also takes one that was made only in part. */
    int (*create_image)(RuntimeImage *image, ImageShape shape);
    void (*release_image)(const RuntimeImage *image);
    int (*transfer_image)(const RuntimeImage *image, ImageShape shape, void *host, size_t pitch,
                          bool to_device);
} Runtime;

extern const Runtime runtime;

typedef struct {
    int major, minor;
    char *include_folder; /* where NVIDIA's headers are, or NULL */
} Compiler;

bool compiler_accepts(Vendor vendor, const char *file);
/* Loads NVRTC or hiprtc: from `file`, or the installed one if that is empty. Once a process. */
const Compiler *compiler_load(Vendor vendor, const char *file, GError **error);
bool compiler_has_header(const Compiler *compiler, const char *name);
/* Adds the options for the device, and for those of `features` that are FEATURES_OF_BUILD. */
void compiler_add_options(const Compiler *compiler, const RuntimeDevice *device, unsigned features,
                          GPtrArray *options);
/* A cubin, PTX or code object for the device. */
GBytes *compiler_build(const RuntimeDevice *device, const Listing *listing, GError **error);

struct Context {
    Vendor vendor;
    const Compiler *compiler;
    RuntimeDevice device;
};

void rtc_describe_types(DeviceInfo *info, const Context *context);
enum { TYPES_HALVES = TYPES_F16 | TYPES_BF16 };
/* A builtin's template for scalars, and for whole vectors. NULL where there is none. */
const char *rtc_spelling(Vendor vendor, const Binding *binding);
const char *rtc_vector_spelling(Vendor vendor, const Binding *binding);
Define rtc_define;
Define rtc_define_conversion;
bool rtc_admit(Context *context, const Kernel *kernel, GError **error);
void rtc_list(Context *context, Listing *listing);
