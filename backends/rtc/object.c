/* Checks a compiler's output without running it. Both vendors' objects are ELF files. */
#include "backends/rtc/msgpack.h"
#include "backends/rtc/rtc.h"

#include <elf.h>

typedef struct {
    const uint8_t *at;
    size_t size;
} ByteSpan;

typedef struct {
    size_t offset, size;
} ArgumentSlot;

G_GNUC_PRINTF(2, 3) static bool mismatch(GError **error, const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    g_propagate_error(error,
                      g_error_new_valist(BACKEND_ERROR, BACKEND_ERROR_CALL, reason, arguments));
    va_end(arguments);
    return false;
}

/* The result is empty if the part would not lie within the whole. */
static ByteSpan part_of(ByteSpan whole, uint64_t offset, uint64_t size)
{
    bool fits = whole.at && offset <= whole.size && size <= whole.size - offset;
    return fits ? (ByteSpan){ whole.at + offset, size } : (ByteSpan){ 0 };
}

static bool read_at(ByteSpan whole, uint64_t offset, void *to, size_t size)
{
    ByteSpan part = part_of(whole, offset, size);
    if (part.at)
        memcpy(to, part.at, size);
    return part.at != NULL;
}

static ByteSpan find_section(ByteSpan file, const Elf64_Ehdr *header, const char *name)
{
    Elf64_Shdr names, section;
    if (!read_at(file, header->e_shoff + header->e_shstrndx * sizeof names, &names, sizeof names))
        return (ByteSpan){ 0 };
    for (size_t i = 0; i < header->e_shnum && read_at(file, header->e_shoff + i * sizeof section,
                                                      &section, sizeof section);
         i++) {
        ByteSpan text = part_of(file, names.sh_offset + section.sh_name, strlen(name) + 1);
        if (text.at && memcmp(text.at, name, text.size) == 0)
            return part_of(file, section.sh_offset, section.sh_size);
    }
    return (ByteSpan){ 0 };
}

/* Marks the error as the case file's mistake if the kernel came from one. Returns false. */
static bool blame_declaration(const Kernel *kernel, GError **error)
{
    if (error && is_users_native(kernel))
        (*error)->code = BACKEND_ERROR_MISMATCH;
    return false;
}

static bool compare_arguments(const Kernel *kernel, const char *entry, const GArray *slots,
                              GError **error)
{
    g_autofree size_t *offsets = g_new(size_t, kernel->params->len);
    kernel_layout(kernel, sizeof(uint64_t), offsets);
    unsigned count = 0;
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        if (param->kind == PARAM_SHARED || count++ >= slots->len)
            continue;
        ArgumentSlot slot = g_array_index(slots, ArgumentSlot, count - 1);
        bool has_slot = kernel->arg_layout.slots && param->kind == PARAM_SCALAR;
        size_t size = param_is_value(param) && !has_slot ? param_size(param) : sizeof(uint64_t);
        /* A user's arguments are passed one by one, and a struct may ask for any alignment. */
        if ((slot.offset != offsets[i] && !is_users_native(kernel)) || slot.size != size)
            return mismatch(error,
                            "the compiled kernel '%s' takes argument '%s' as %zu bytes at offset "
                            "%zu, but it is packed as %zu bytes at offset %zu",
                            entry, param->name, slot.size, slot.offset, size, offsets[i]);
    }
    return count == slots->len ||
           mismatch(error, "the compiled kernel '%s' takes %u arguments, but %u are given", entry,
                    slots->len, count);
}

static bool check_arguments(const Kernel *kernel, const char *entry, const GArray *slots,
                            GError **error)
{
    return compare_arguments(kernel, entry, slots, error) || blame_declaration(kernel, error);
}

static bool lacks_entry(const Kernel *kernel, const char *entry, GError **error)
{
    mismatch(error, "the compiled code has no kernel '%s'", entry);
    return blame_declaration(kernel, error);
}

static Packed amd_metadata(ByteSpan notes)
{
    enum { NOTE_METADATA = 32 };
    Elf64_Nhdr note;
    for (uint64_t at = 0; read_at(notes, at, &note, sizeof note);) {
        uint64_t start = at + sizeof note + ((uint64_t)note.n_namesz + 3) / 4 * 4;
        ByteSpan data = part_of(notes, start, note.n_descsz);
        if (note.n_type == NOTE_METADATA && data.at)
            return (Packed){ data.at, data.at + data.size };
        at = start + ((uint64_t)note.n_descsz + 3) / 4 * 4;
    }
    return (Packed){ 0 };
}

static unsigned wavefront_asked_for(const char *architecture, const GPtrArray *options)
{
    unsigned size = amd_default_wavefront(architecture);
    for (unsigned i = 0; i < options->len; i++) {
        if (g_str_equal(options->pdata[i], "-mwavefrontsize64") &&
            (amd_wavefronts(architecture) & 64))
            size = 64;
        if (g_str_equal(options->pdata[i], "-mno-wavefrontsize64"))
            size = amd_default_wavefront(architecture);
    }
    return size;
}

/* The result is empty if there is no such kernel. */
static Packed find_amd_kernel(Packed metadata, const char *entry)
{
    Packed found;
    size_t left = packed_elements(packed_member(metadata, "amdhsa.kernels"), &found);
    for (; left && !packed_is(packed_member(found, ".name"), entry); left--)
        found = packed_next(found);
    return left ? found : (Packed){ 0 };
}

static bool check_amd_kernel(Packed metadata, const Kernel *kernel, const char *entry,
                             unsigned wavefront, GError **error)
{
    Packed found = find_amd_kernel(metadata, entry), argument;
    if (!found.at)
        return lacks_entry(kernel, entry, error);
    unsigned lanes = (unsigned)packed_number(packed_member(found, ".wavefront_size"));
    if (lanes != wavefront)
        return mismatch(error, "the compiled kernel '%s' has wavefronts of %u lanes, not %u", entry,
                        lanes, wavefront);

    g_autoptr(GArray) slots = g_array_new(false, false, sizeof(ArgumentSlot));
    for (size_t left = packed_elements(packed_member(found, ".args"), &argument); left; left--) {
        g_autofree char *kind = packed_text(packed_member(argument, ".value_kind"));
        ArgumentSlot slot = { packed_number(packed_member(argument, ".offset")),
                              packed_number(packed_member(argument, ".size")) };
        /* The runtime itself supplies the hidden arguments. */
        if (!g_str_has_prefix(kind, "hidden_"))
            g_array_append_val(slots, slot);
        argument = packed_next(argument);
    }
    return check_arguments(kernel, entry, slots, error);
}

static bool check_code_object(const Context *context, const CompileUnit *unit, ByteSpan file,
                              const Elf64_Ehdr *header, GError **error)
{
    const char *architecture = context->device.architecture;
    Packed metadata = amd_metadata(find_section(file, header, ".note"));
    g_autofree char *target = packed_text(packed_member(metadata, "amdhsa.target"));
    g_autofree char *wanted = g_strconcat("amdgcn-amd-amdhsa--", architecture, NULL);
    if (strcmp(target, wanted) != 0)
        return mismatch(error, "the code object is for '%s', not for '%s'", target, wanted);
    unsigned wavefront = wavefront_asked_for(architecture, unit->options);
    for (unsigned i = 0; i < unit->kernels->len; i++) {
        if (!check_amd_kernel(metadata, unit->kernels->pdata[i], unit->entries->pdata[i], wavefront,
                              error))
            return false;
    }
    return true;
}

/* NVIDIA does not document a kernel's attributes. This is how NVRTC writes them. */
static GArray *cubin_slots(ByteSpan attributes)
{
    enum { FORMAT_SIZED = 4, PARAMETER = 0x17, LARGE_PARAMETER = 0x45 };
    struct {
        uint8_t format, attribute;
        uint16_t size;
    } head;
    struct {
        uint32_t index;
        uint16_t ordinal, offset;
        uint32_t size_and_flags;
    } parameter;
    GArray *slots = g_array_new(false, true, sizeof(ArgumentSlot));
    for (size_t at = 0; read_at(attributes, at, &head, sizeof head);
         at += sizeof head + (head.format == FORMAT_SIZED ? head.size : 0)) {
        if ((head.attribute != PARAMETER && head.attribute != LARGE_PARAMETER) ||
            !read_at(attributes, at + sizeof head, &parameter, sizeof parameter))
            continue;
        g_array_set_size(slots, MAX(slots->len, parameter.ordinal + 1U));
        g_array_index(slots, ArgumentSlot, parameter.ordinal) =
            (ArgumentSlot){ parameter.offset, head.attribute == PARAMETER
                                                  ? parameter.size_and_flags >> 18
                                                  : parameter.size_and_flags & 0xffff };
    }
    return slots;
}

static bool check_cubin(const Context *context, const CompileUnit *unit, ByteSpan file,
                        const Elf64_Ehdr *header, GError **error)
{
    int capability = (int)(header->e_flags >> (header->e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 0xff);
    if (capability != context->device.capability)
        return mismatch(error, "the cubin is for sm_%d, not for %s", capability,
                        context->device.architecture);
    for (unsigned i = 0; i < unit->kernels->len; i++) {
        const char *entry = unit->entries->pdata[i];
        g_autofree char *name = g_strconcat(".nv.info.", entry, NULL);
        ByteSpan attributes = find_section(file, header, name);
        if (!attributes.at)
            return lacks_entry(unit->kernels->pdata[i], entry, error);
        g_autoptr(GArray) slots = cubin_slots(attributes);
        if (!check_arguments(unit->kernels->pdata[i], entry, slots, error))
            return false;
    }
    return true;
}

bool object_check(const Context *context, const CompileUnit *unit, GBytes *code, GError **error)
{
    bool amd = context->vendor == VENDOR_AMD;
    ByteSpan file = { g_bytes_get_data(code, NULL), g_bytes_get_size(code) };
    Elf64_Ehdr header;
    if (!read_at(file, 0, &header, sizeof header) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_machine != (amd ? EM_AMDGPU : EM_CUDA))
        return mismatch(error, "the compiler's output is not %s",
                        amd ? "an AMD code object" : "a cubin");
    return (amd ? check_code_object : check_cubin)(context, unit, file, &header, error);
}

bool object_has_entry(const Context *context, GBytes *code, const char *entry)
{
    ByteSpan file = { g_bytes_get_data(code, NULL), g_bytes_get_size(code) };
    g_autofree char *in_ptx = g_strconcat(".entry ", entry, "(", NULL);
    g_autofree char *section = g_strconcat(".nv.info.", entry, NULL);
    Elf64_Ehdr header;
    if (compiler_gives_ptx(context) || !read_at(file, 0, &header, sizeof header))
        return strstr((const char *)file.at, in_ptx) != NULL;
    return context->vendor == VENDOR_AMD
               ? find_amd_kernel(amd_metadata(find_section(file, &header, ".note")), entry).at !=
                     NULL
               : find_section(file, &header, section).at != NULL;
}

void code_object_statistics(GBytes *code, GString *statistics)
{
    static const char *const figures[][2] = {
        { "vector registers", ".vgpr_count" },
        { "scalar registers", ".sgpr_count" },
        { "spilled vector registers", ".vgpr_spill_count" },
        { "spilled scalar registers", ".sgpr_spill_count" },
        { "scratch memory in bytes", ".private_segment_fixed_size" },
        { "shared memory in bytes", ".group_segment_fixed_size" },
        { "wavefront size", ".wavefront_size" },
    };
    ByteSpan file = { g_bytes_get_data(code, NULL), g_bytes_get_size(code) };
    Elf64_Ehdr header;
    if (!read_at(file, 0, &header, sizeof header))
        return;
    Packed metadata = amd_metadata(find_section(file, &header, ".note")), kernel;
    for (size_t left = packed_elements(packed_member(metadata, "amdhsa.kernels"), &kernel); left;
         left--, kernel = packed_next(kernel)) {
        g_autofree char *name = packed_text(packed_member(kernel, ".name"));
        g_string_append_printf(statistics, "%s\n", name);
        for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
            Packed value = packed_member(kernel, figures[i][1]);
            if (value.at)
                g_string_append_printf(statistics, "  %s: %" G_GUINT64_FORMAT "\n", figures[i][0],
                                       packed_number(value));
        }
    }
}
