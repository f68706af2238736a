#include "user/calls/code.h"

#include <Zydis/Zydis.h>

#define NOWHERE SIZE_MAX

/* What is known of each byte. */
enum { STARTS = 1, IS_JUMPED_TO = 2 };

/* The kernel refuses some instructions, and has stepped over vector ones wrongly. */
static bool takes_a_probe(const ZydisDecodedInstruction *instruction)
{
    const ZydisInstructionAttributes prefixes =
        ZYDIS_ATTRIB_HAS_LOCK | ZYDIS_ATTRIB_HAS_SEGMENT | ZYDIS_ATTRIB_HAS_NOTRACK;
    if (instruction->encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY ||
        instruction->attributes & prefixes)
        return false;
    for (size_t i = 0; i < instruction->raw.prefix_count; i++)
        if (instruction->raw.prefixes[i].type == ZYDIS_PREFIX_TYPE_IGNORED)
            return false;
    switch (instruction->meta.category) {
    case ZYDIS_CATEGORY_PUSH:
    case ZYDIS_CATEGORY_DATAXFER:
    case ZYDIS_CATEGORY_BINARY:
    case ZYDIS_CATEGORY_LOGICAL:
    case ZYDIS_CATEGORY_CALL:
    case ZYDIS_CATEGORY_COND_BR:
    case ZYDIS_CATEGORY_UNCOND_BR:
    case ZYDIS_CATEGORY_RET:
        return true;
    default:
        return instruction->mnemonic == ZYDIS_MNEMONIC_LEA;
    }
}

/* Whether what follows it may be skipped, or finds the stack or the first argument changed. */
static bool ends_entry(const ZydisDecodedInstruction *instruction,
                       const ZydisDecodedOperand *operands)
{
    for (size_t i = 0; i < instruction->operand_count; i++) {
        if (operands[i].type != ZYDIS_OPERAND_TYPE_REGISTER ||
            !(operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            continue;
        ZydisRegister whole =
            ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, operands[i].reg.value);
        if (whole == ZYDIS_REGISTER_RSP || whole == ZYDIS_REGISTER_RDI ||
            operands[i].reg.value == ZYDIS_REGISTER_RIP)
            return true;
    }
    return false;
}

/* The kernel emulates a `push`, but single-steps most else, which costs four times as much. */
static size_t find_entry(const ZydisDecoder *decoder, const uint8_t *code, size_t size,
                         const uint8_t *marks)
{
    size_t first = NOWHERE;
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    for (size_t at = 0; at < size && !(at && marks[at] & IS_JUMPED_TO); at += instruction.length) {
        ZydisDecoderDecodeFull(decoder, code + at, size - at, &instruction, operands);
        if (takes_a_probe(&instruction) && instruction.mnemonic == ZYDIS_MNEMONIC_PUSH)
            return at;
        if (takes_a_probe(&instruction))
            first = MIN(first, at);
        if (ends_entry(&instruction, operands))
            break;
    }
    return first;
}

static bool sweep(const ZydisDecoder *decoder, const uint8_t *code, size_t size, uint8_t *marks,
                  GArray *returns)
{
    ZydisDecodedInstruction instruction;
    for (size_t at = 0; at < size; at += instruction.length) {
        if (ZYAN_FAILED(
                ZydisDecoderDecodeInstruction(decoder, NULL, code + at, size - at, &instruction)))
            return false;
        marks[at] |= STARTS;
        if (instruction.mnemonic == ZYDIS_MNEMONIC_RET &&
            instruction.meta.branch_type == ZYDIS_BRANCH_TYPE_NEAR)
            g_array_append_val(returns, at);
        size_t target = at + instruction.length + instruction.raw.imm[0].value.u;
        if (instruction.raw.imm[0].is_relative && target < size)
            marks[target] |= IS_JUMPED_TO;
    }
    return !memchr(marks, IS_JUMPED_TO, size);
}

bool code_find_probe_points(const uint8_t *code, size_t size, size_t *entry, GArray *returns)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    g_autofree uint8_t *marks = g_malloc0(size + 1);
    guint before = returns->len;
    if (sweep(&decoder, code, size, marks, returns) &&
        (*entry = find_entry(&decoder, code, size, marks)) != NOWHERE)
        return true;
    g_array_set_size(returns, before);
    return false;
}

GArray *code_find_calls(const uint8_t *code, size_t size)
{
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(struct direct_call));
    g_autoptr(GArray) returns = g_array_new(FALSE, FALSE, sizeof(size_t));
    if (!code_find_probe_points(code, size, &(size_t){0}, returns))
        return calls;
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisDecodedInstruction instruction;
    struct direct_call call = {0};
    for (size_t at = 0; at < size; at += instruction.length) {
        ZydisDecoderDecodeInstruction(&decoder, NULL, code + at, size - at, &instruction);
        if (at && call.next == at && takes_a_probe(&instruction))
            g_array_append_val(calls, call);
        size_t next = at + instruction.length;
        if (instruction.mnemonic == ZYDIS_MNEMONIC_CALL && instruction.raw.imm[0].is_relative)
            call = (struct direct_call){(int64_t)next + instruction.raw.imm[0].value.s, next};
    }
    return calls;
}
