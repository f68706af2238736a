#include "user/libnd4j/accessors.h"

#include <Zydis/Zydis.h>
#include <glib.h>
#include <stdbool.h>

#define BIT(name) (1U << (ZYDIS_REGISTER_##name - ZYDIS_REGISTER_RAX))
#define KEPT_ACROSS_CALLS (BIT(RBX) | BIT(RBP) | BIT(R12) | BIT(R13) | BIT(R14) | BIT(R15))

/* Goes through a method's instructions in the order in which they lie. */
struct sweep {
    const uint8_t *code;
    size_t left;
    unsigned holders; /* the registers that hold `this` */
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static unsigned bit_of(ZydisRegister part)
{
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, part);
    return whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15
               ? 1U << (whole - ZYDIS_REGISTER_RAX)
               : 0;
}

static bool is_word_move(const struct sweep *sweep)
{
    return sweep->instruction.mnemonic == ZYDIS_MNEMONIC_MOV &&
           sweep->instruction.operand_width == 64;
}

static void follow_this(struct sweep *sweep)
{
    /* A `pop` belongs to a way out, and the code after that is reached with the old value. */
    if (sweep->instruction.mnemonic == ZYDIS_MNEMONIC_POP)
        return;
    const ZydisDecodedOperand *source = &sweep->operands[1];
    bool copies = is_word_move(sweep) && source->type == ZYDIS_OPERAND_TYPE_REGISTER &&
                  sweep->holders & bit_of(source->reg.value);
    for (size_t i = 0; i < sweep->instruction.operand_count; i++) {
        const ZydisDecodedOperand *operand = &sweep->operands[i];
        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
            !(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            continue;
        unsigned written = bit_of(operand->reg.value);
        sweep->holders = copies ? sweep->holders | written : sweep->holders & ~written;
    }
    if (sweep->instruction.mnemonic == ZYDIS_MNEMONIC_CALL)
        sweep->holders &= KEPT_ACROSS_CALLS;
}

/* Leaves `holders` as they are before the new instruction. */
static bool advance(struct sweep *sweep)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    follow_this(sweep);
    do {
        if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, sweep->code, sweep->left,
                                               &sweep->instruction, sweep->operands)))
            return false;
        sweep->code += sweep->instruction.length;
        sweep->left -= sweep->instruction.length;
    } while (sweep->instruction.mnemonic == ZYDIS_MNEMONIC_ENDBR64);
    return true;
}

/* The field of `this` that is the instruction's source. */
static int64_t source_field(const struct sweep *sweep)
{
    const ZydisDecodedOperand *source = &sweep->operands[1];
    return sweep->instruction.operand_count > 1 && source->type == ZYDIS_OPERAND_TYPE_MEMORY &&
                   sweep->holders & bit_of(source->mem.base) &&
                   source->mem.index == ZYDIS_REGISTER_NONE && source->mem.disp.value >= 0
               ? source->mem.disp.value
               : NO_OFFSET;
}

int64_t accessor_returned_field(const uint8_t *code, size_t size)
{
    struct sweep sweep = {.code = code, .left = size, .holders = BIT(RDI)};
    if (!advance(&sweep) ||
        (!is_word_move(&sweep) && sweep.instruction.mnemonic != ZYDIS_MNEMONIC_LEA &&
         sweep.instruction.mnemonic != ZYDIS_MNEMONIC_MOVZX))
        return NO_OFFSET;
    int64_t field = source_field(&sweep);
    return advance(&sweep) && sweep.instruction.mnemonic == ZYDIS_MNEMONIC_RET ? field : NO_OFFSET;
}

int64_t accessor_loaded_field(const uint8_t *code, size_t size, unsigned earlier)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (struct sweep sweep = {.code = code, .left = size, .holders = BIT(RDI)}; advance(&sweep);) {
        int64_t field = is_word_move(&sweep) ? source_field(&sweep) : NO_OFFSET;
        if (field != NO_OFFSET && g_hash_table_add(seen, GSIZE_TO_POINTER(field)) &&
            g_hash_table_size(seen) > earlier)
            return field;
    }
    return NO_OFFSET;
}
