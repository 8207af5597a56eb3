#include "symbols/unwind/instruction.h"

#include <Zydis/Decoder.h>
#include <elf.h>

#include "base/memory.h"

#define ARM64_BYTES 4

static unsigned x86_64_stack_kind(struct span code)
{
    static const struct {
        const char *opening;
        unsigned kind;
    } forms[] = {
        {"\x48\x89\xe5", INSTRUCTION_SETS_FRAME}, /* mov %rsp, %rbp */
        {"\x48\x8b\xec", INSTRUCTION_SETS_FRAME},
        {"\x48\x8d\x2c\x24", INSTRUCTION_SETS_FRAME}, /* lea OFFSET(%rsp), %rbp */
        {"\x48\x8d\x6c\x24", INSTRUCTION_SETS_FRAME},
        {"\x48\x8d\xac\x24", INSTRUCTION_SETS_FRAME},
        {"\x48\x83\xc4", INSTRUCTION_FREES_STACK}, /* add $SIZE, %rsp */
        {"\x48\x81\xc4", INSTRUCTION_FREES_STACK},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (span_starts_with(code, forms[i].opening))
            return forms[i].kind;
    return INSTRUCTION_OTHER;
}

static struct instruction x86_64_at(struct span code, uint64_t address)
{
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, NULL, code.data, code.size, &decoded)))
        return (struct instruction){0};

    struct instruction instruction = {decoded.length};
    uint64_t next = address + decoded.length;
    if (decoded.raw.imm[0].is_relative)
        instruction.target = next + decoded.raw.imm[0].value.u;
    else if (decoded.attributes & ZYDIS_ATTRIB_IS_RELATIVE)
        instruction.slot = next + (uint64_t)decoded.raw.disp.value;

    if (decoded.mnemonic == ZYDIS_MNEMONIC_CALL)
        instruction.kind = INSTRUCTION_CALL;
    else if (decoded.mnemonic == ZYDIS_MNEMONIC_JMP || instruction.target)
        instruction.kind = INSTRUCTION_JUMP;
    else if (decoded.mnemonic == ZYDIS_MNEMONIC_RET)
        instruction.kind = INSTRUCTION_RETURN;
    else if (decoded.mnemonic == ZYDIS_MNEMONIC_NOP)
        instruction.kind = INSTRUCTION_NOP;
    else
        instruction.kind = x86_64_stack_kind(code);
    return instruction;
}

static struct instruction arm64_at(struct span code, uint64_t address)
{
    static const struct {
        uint32_t mask, bits;
        unsigned kind;
        uint8_t distance_at, distance_bits; /* the signed distance, in instructions */
    } forms[] = {
        {0xfc000000, 0x94000000, INSTRUCTION_CALL, 0, 26}, /* bl */
        {0xfc000000, 0x14000000, INSTRUCTION_JUMP, 0, 26}, /* b */
        {0xff000000, 0x54000000, INSTRUCTION_JUMP, 5, 19}, /* b.eq and the like */
        {0x7e000000, 0x34000000, INSTRUCTION_JUMP, 5, 19}, /* cbz, cbnz */
        {0x7e000000, 0x36000000, INSTRUCTION_JUMP, 5, 14}, /* tbz, tbnz */
        {0xfee00000, 0xd6000000, INSTRUCTION_JUMP},        /* br, and its signed forms */
        {0xfee00000, 0xd6200000, INSTRUCTION_CALL},        /* blr */
        {0xfee00000, 0xd6400000, INSTRUCTION_RETURN},
        {0xbf8003ff, 0x910003fd, INSTRUCTION_SETS_FRAME},  /* add or sub x29, sp, OFFSET */
        {0xff8003ff, 0x910003ff, INSTRUCTION_FREES_STACK}, /* add sp, sp, SIZE */
    };
    uint32_t word;
    if (code.size < sizeof word)
        return (struct instruction){0};
    memcpy(&word, code.data, sizeof word);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if ((word & forms[i].mask) != forms[i].bits)
            continue;
        uint64_t range = (uint64_t)1 << forms[i].distance_bits, sign = range / 2;
        uint64_t distance = ((word >> forms[i].distance_at) % range ^ sign) - sign;
        return (struct instruction){ARM64_BYTES, forms[i].kind,
                                    sign ? address + distance * ARM64_BYTES : 0};
    }
    return (struct instruction){ARM64_BYTES};
}

struct instruction instruction_at(unsigned elf_machine, struct span code, uint64_t address)
{
    return elf_machine == EM_AARCH64 ? arm64_at(code, address) : x86_64_at(code, address);
}

struct instruction instruction_call_before(unsigned elf_machine, struct span code, uint64_t address)
{
    for (size_t size = ARM64_BYTES; size <= code.size; size++) {
        struct instruction last =
            instruction_at(elf_machine, span_after(code, code.size - size), address - size);
        if (last.size == size && last.kind == INSTRUCTION_CALL && (last.target || last.slot))
            return last;
    }
    return (struct instruction){0};
}
