#include "kernel/interpreter/images.h"

#include "kernel/interpreter/storage.h"

/* The column or row that a coordinate selects. It may lie outside the image. */
static int64_t address_axis(const Param *param, uint64_t bits, unsigned size)
{
    Address address = param->kind == PARAM_SAMPLED_IMAGE ? param->address : ADDRESS_BORDER;
    if (address == ADDRESS_BORDER || address == ADDRESS_EDGE) {
        int64_t index = dtype_extend(DTYPE_I32, bits);
        return address == ADDRESS_EDGE ? CLAMP(index, 0, (int64_t)size - 1) : index;
    }
    float coordinate = (float)dtype_decode(DTYPE_F32, bits);
    if (!isfinite(coordinate))
        return -1;
    if (address == ADDRESS_REPEAT)
        return (int64_t)((coordinate - floorf(coordinate)) * (float)size) % size;
    float mirrored = fabsf(coordinate - 2 * rintf(coordinate / 2));
    return MIN((int64_t)(mirrored * (float)size), (int64_t)size - 1);
}

/* Gives the offset of the texel's first channel. Returns false if there is no such texel. */
static bool find_texel(Machine *machine, const Expr *expr, uint64_t x, uint64_t y, size_t *offset)
{
    const Variable *image = expr->operands[0]->variable;
    const Param *param = kernel_param(machine->kernel, image->param);
    const HostArgument *argument = &machine->launch->arguments[image->param];
    int64_t column = address_axis(param, x, argument->width);
    int64_t row = address_axis(param, y, argument->height);
    if (column >= 0 && column < argument->width && row >= 0 && row < argument->height) {
        *offset = (size_t)(4 * (row * argument->width + column));
        return true;
    }
    if (param->kind != PARAM_SAMPLED_IMAGE || param->address != ADDRESS_BORDER)
        machine_fail(machine, UNDEFINED_OUT_OF_BOUNDS, expr->where,
                     "the coordinates lie outside the image '%s'", image->name);
    return false;
}

static uint64_t convert_float(Dtype from, Dtype to, uint64_t bits)
{
    return from == to ? bits : dtype_encode(to, dtype_decode(from, bits), ROUND_NEAREST_EVEN);
}

void interpret_image_read(Machine *machine, const Expr *expr, unsigned thread, uint64_t x,
                          uint64_t y, uint64_t *texel)
{
    Storage *image = storage_of(machine, expr->operands[0]->variable);
    size_t offset = 0;
    bool is_inside = find_texel(machine, expr, x, y, &offset);
    for (unsigned i = 0; i < 4; i++) {
        uint64_t bits =
            is_inside ? storage_load(machine, expr, image, offset + i, thread, ACCESS_READ) : 0;
        texel[i] = image->dtype == DTYPE_U8
                       ? dtype_encode(DTYPE_F32, (double)bits / 255, ROUND_NEAREST_EVEN)
                       : convert_float(image->dtype, DTYPE_F32, bits);
    }
}

static uint64_t normalized_byte(uint64_t bits)
{
    double value = dtype_decode(DTYPE_F32, bits);
    return value > 0 ? (uint64_t)rint(255 * MIN(value, 1)) : 0;
}

void interpret_image_write(Machine *machine, const Expr *expr, unsigned thread, uint64_t x,
                           uint64_t y, const uint64_t *texel)
{
    Storage *image = storage_of(machine, expr->operands[0]->variable);
    size_t offset = 0;
    if (!find_texel(machine, expr, x, y, &offset))
        return;
    for (unsigned i = 0; i < 4; i++) {
        uint64_t bits = image->dtype == DTYPE_U8 ? normalized_byte(texel[i])
                                                 : convert_float(DTYPE_F32, image->dtype, texel[i]);
        storage_store(machine, expr, image, offset + i, thread, ACCESS_WRITE, bits);
    }
}
