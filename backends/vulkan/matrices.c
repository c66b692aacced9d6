/* Checks a module's cooperative matrices against the shapes and types that the device lists. */
#include "backends/vulkan/module_checks.h"

/* VkCooperativeMatrixPropertiesKHR, which older headers lack. */
typedef struct {
    VkStructureType sType;
    void *pNext;
    uint32_t m, n, k;
    uint32_t types[4]; /* by MatrixRole */
    VkBool32 saturates;
    uint32_t scope;
    /* Only VkCooperativeMatrixFlexibleDimensionsPropertiesNV has this, in what is otherwise
     * padding. Its m, n and k may be multiplied by any number. */
    uint32_t group_size;
} MatrixForm;

enum { TYPE_FIXED_FORM = 1000506001, TYPE_FLEXIBLE_FORM = 1000593001 };

/* The first three are SPIR-V's uses of a matrix. */
typedef enum { ROLE_A, ROLE_B, ROLE_C, ROLE_RESULT } MatrixRole;

static bool add_forms(const Physical *physical, const char *call, VkStructureType type,
                      GArray *forms, GError **error)
{
    VkResult (*list)(VkPhysicalDevice, uint32_t *, MatrixForm *) = (VkResult(*)(
        VkPhysicalDevice, uint32_t *, MatrixForm *))vkGetInstanceProcAddr(physical->instance, call);
    uint32_t first = forms->len, count = 0;
    if (!vulkan_check(list ? list(physical->handle, &count, NULL) : VK_ERROR_EXTENSION_NOT_PRESENT,
                      call, error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        g_array_append_vals(forms, &(MatrixForm){ type }, 1);
    return !count ||
           vulkan_check(list(physical->handle, &count, &g_array_index(forms, MatrixForm, first)),
                        call, error);
}

/* Takes a VkComponentTypeKHR. The sign of integers is not a matter of their type in SPIR-V. */
static bool is_component(Dtype type, uint32_t listed)
{
    static const uint32_t floats[DTYPE_COUNT] = {
        [DTYPE_F16] = VK_COMPONENT_TYPE_FLOAT16_NV,
        [DTYPE_F32] = VK_COMPONENT_TYPE_FLOAT32_NV,
        [DTYPE_F64] = VK_COMPONENT_TYPE_FLOAT64_NV,
        [DTYPE_BF16] = 1000141000,
        [DTYPE_F8E4M3FN] = 1000491002,
        [DTYPE_F8E5M2] = 1000491003,
    };
    uint32_t step = g_bit_storage(dtype_bytes(type)) - 1;
    return dtype_is_float(type) ? listed == floats[type]
                                : listed == VK_COMPONENT_TYPE_SINT8_NV + step ||
                                      listed == VK_COMPONENT_TYPE_UINT8_NV + step;
}

typedef struct {
    Dtype type;
    uint32_t scope, rows, columns, use;
} MatrixType;

/* False if it is no cooperative matrix, or if its constants cannot be worked out. */
static bool read_matrix(const Module *module, Instruction type, MatrixType *matrix)
{
    matrix->type = module_dtype(module_definition(module, type[2]));
    return instruction_opcode(type) == SpvOpTypeCooperativeMatrixKHR &&
           module_constant(module, type[3], &matrix->scope) &&
           module_constant(module, type[4], &matrix->rows) &&
           module_constant(module, type[5], &matrix->columns) &&
           module_constant(module, type[6], &matrix->use) && matrix->use <= ROLE_C;
}

static bool fits_role(const MatrixForm *form, const MatrixType *matrix, MatrixRole role)
{
    uint32_t rows = role == ROLE_B ? form->k : form->m,
             columns = role == ROLE_A ? form->k : form->n;
    bool fits_shape =
        form->sType == (VkStructureType)TYPE_FLEXIBLE_FORM
            ? matrix->rows % MAX(rows, 1) == 0 && matrix->columns % MAX(columns, 1) == 0
            : matrix->rows == rows && matrix->columns == columns;
    return fits_shape && matrix->scope == form->scope &&
           is_component(matrix->type, form->types[role]);
}

static bool check_type(const GArray *forms, const MatrixType *matrix, GError **error)
{
    static const char *const uses[] = { "first factor", "second factor", "accumulator" };
    for (unsigned i = 0; i < forms->len; i++) {
        const MatrixForm *form = &g_array_index(forms, MatrixForm, i);
        if (fits_role(form, matrix, matrix->use) ||
            (matrix->use == ROLE_C && fits_role(form, matrix, ROLE_RESULT)))
            return true;
    }
    return skip_lacks(error, SKIP_DEVICE, "cooperative matrix",
                      "the device lists no %u x %u %s of %s for the module's scope", matrix->rows,
                      matrix->columns, uses[matrix->use], dtypes[matrix->type].name);
}

static bool check_product(const GArray *forms, const Module *module, Instruction product,
                          GError **error)
{
    MatrixType of[4];
    for (MatrixRole role = ROLE_A; role <= ROLE_RESULT; role++) {
        uint32_t value = product[role == ROLE_RESULT ? 2 : 3 + role];
        if (!read_matrix(module, module_type_of(module, value), &of[role]))
            return true;
    }
    for (unsigned i = 0; i < forms->len; i++) {
        MatrixRole role = ROLE_A;
        while (role <= ROLE_RESULT &&
               fits_role(&g_array_index(forms, MatrixForm, i), &of[role], role))
            role++;
        if (role > ROLE_RESULT)
            return true;
    }
    return skip_lacks(
        error, SKIP_DEVICE, "cooperative matrix",
        "the device lists no %u x %u x %u product of %s and %s that adds %s and gives %s",
        of[ROLE_A].rows, of[ROLE_B].columns, of[ROLE_A].columns, dtypes[of[ROLE_A].type].name,
        dtypes[of[ROLE_B].type].name, dtypes[of[ROLE_C].type].name,
        dtypes[of[ROLE_RESULT].type].name);
}

bool vulkan_check_matrices(const Physical *physical, const Module *module, uint32_t group_width,
                           uint32_t subgroup, GError **error)
{
    if (!module_find(module, NULL, SpvOpTypeCooperativeMatrixKHR, ANY_OPERAND, ANY_OPERAND))
        return true;
    if (!vulkan_require(physical, "cooperative matrix", "cooperativeMatrix", error))
        return false;
    if (group_width % MAX(subgroup, 1))
        return skip_lacks(error, SKIP_DEVICE, "cooperative matrix",
                          "the local size along x is %u, but must be a multiple of the device's "
                          "subgroup size, %u",
                          group_width, subgroup);
    g_autoptr(GArray) forms = g_array_new(false, false, sizeof(MatrixForm));
    bool fits =
        add_forms(physical, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR",
                  (VkStructureType)TYPE_FIXED_FORM, forms, error) &&
        (!vulkan_has(physical, "cooperativeMatrixFlexibleDimensions") ||
         add_forms(physical, "vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV",
                   (VkStructureType)TYPE_FLEXIBLE_FORM, forms, error));
    for (Instruction at = module->first; fits && at < module->end; at += instruction_words(at)) {
        MatrixType matrix;
        if (read_matrix(module, at, &matrix))
            fits = check_type(forms, &matrix, error);
        else if (instruction_opcode(at) == SpvOpCooperativeMatrixMulAddKHR)
            fits = check_product(forms, module, at, error);
    }
    return fits;
}

#ifdef VK_NV_cooperative_matrix2
typedef VkCooperativeMatrixPropertiesKHR FixedForm;
typedef VkCooperativeMatrixFlexibleDimensionsPropertiesNV FlexibleForm;
G_STATIC_ASSERT(sizeof(FixedForm) == sizeof(MatrixForm) &&
                sizeof(FlexibleForm) == sizeof(MatrixForm));
G_STATIC_ASSERT(offsetof(FixedForm, AType) == offsetof(MatrixForm, types) &&
                offsetof(FlexibleForm, AType) == offsetof(MatrixForm, types));
G_STATIC_ASSERT(offsetof(FixedForm, scope) == offsetof(MatrixForm, scope) &&
                offsetof(FlexibleForm, scope) == offsetof(MatrixForm, scope));
G_STATIC_ASSERT((int)TYPE_FIXED_FORM == VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR);
G_STATIC_ASSERT((int)TYPE_FLEXIBLE_FORM ==
                VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_FLEXIBLE_DIMENSIONS_PROPERTIES_NV);
#endif
