/* Prints what the tables of Vulkan's features and SPIR-V's capabilities claim, as C that compiles
 * with Khronos's headers only if the claims are right. */
#include "backends/vulkan/capabilities.h"
#include "backends/vulkan/features.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool is_name(const char *name, const char *text, size_t length)
{
    return name && strlen(name) == length && strncmp(name, text, length) == 0;
}

static bool is_in_table(const char *text, size_t length)
{
    bool found = false;
    for (size_t i = 0; i < vulkan_feature_set_count; i++) {
        found |= is_name(vulkan_feature_sets[i].extension, text, length);
        for (size_t k = 0; k < MAX_FEATURES; k++)
            found |= is_name(vulkan_feature_sets[i].features[k], text, length);
    }
    return found;
}

/* What is not in the table of features must be a subgroup bit. */
static void print_needs(const char *needs)
{
    while (needs) {
        const char *next = strstr(needs, " or ");
        size_t length = next ? (size_t)(next - needs) : strlen(needs);
        if (!is_in_table(needs, length))
            printf("HOLDS((%.*s) > 0);\n#ifdef %.*s\n#error\n#endif\n", (int)length, needs,
                   (int)length, needs);
        needs = next ? next + strlen(" or ") : NULL;
    }
}

static void print_set(const FeatureSet *set, bool is_first)
{
    if (set->extension)
        printf("HOLDS(%s);\n", set->extension);
    if (!set->structure)
        return;
    /* The test compares this line with the names of the sTypes. */
    printf("// physicaldevice%s=%u,\n", set->structure, set->type);
    printf("HOLDS(sizeof(VkPhysicalDevice%s) <= sizeof(struct Any));\n", set->structure);
    for (size_t k = 0; k < MAX_FEATURES; k++) {
        const char *name = set->features[k];
        if (name)
            printf(
                "HOLDS(offsetof(VkPhysicalDevice%s, %s%.*s) == offsetof(struct Any, on[%zu]));\n",
                set->structure, is_first ? "features." : "", (int)strcspn(name, " "), name, k);
    }
}

int main(void)
{
    printf("#define VK_ENABLE_BETA_EXTENSIONS\n#include <stddef.h>\n"
           "#include <spirv/unified1/spirv.h>\n#include <vulkan/vulkan.h>\n"
           "#define HOLDS(claim) _Static_assert(claim, #claim)\n"
           "struct Any { VkStructureType sType; void *pNext; VkBool32 on[%d]; };\n",
           MAX_FEATURES);
    for (size_t i = 0; i < vulkan_feature_set_count; i++)
        print_set(&vulkan_feature_sets[i], i == 0);
    for (const Declaration *row = vulkan_capabilities; row->name; row++) {
        printf("HOLDS(SpvCapability%s == %u);\n", row->name, row->number);
        print_needs(row->needs);
    }
    for (const Declaration *row = vulkan_spirv_extensions; row->name; row++)
        print_needs(row->needs);
    return 0;
}
