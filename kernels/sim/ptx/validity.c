// What nvcc would refuse to build. The PTX comes from before the stage that refuses it.
#include "kernels/base/language.h"
#include "kernels/float/quantity.h"
#include "kernels/sim/ptx/statement.h"

enum { FIRST_WITHOUT_LOCKSTEP = 70 };

// Each text is a list of names. NULL matches anything.
typedef struct {
    const char *opcodes, *with, *without;
    int architecture;
} Requirement;

// The first match wins.
static const Requirement requirements[] = {
    {"wgmma elect stmatrix mapa getctarank griddepcontrol multimem", NULL, NULL, 90},
    {NULL, "cluster shared::cluster bulk", NULL, 90},
    {"add sub mul set setp ex2 tanh atom red", "bf16 bf16x2", NULL, 90},
    {"cvt", "bf16", "f32", 90},
    {"cvt", "tf32", "rna", 90},
    {"cvt mma", "e4m3 e5m2 e4m3x2 e5m2x2", NULL, 89},
    {NULL, "xorsign", NULL, 86},
    {"redux mbarrier cp", NULL, NULL, 80},
    {"cvt fma abs neg min max mma wmma", "bf16 bf16x2 tf32 relu NaN", NULL, 80},
    {"cvt min max", "f16x2", NULL, 80},
    {"min max", "f16", NULL, 80},
    {"ld", "L2::256B", NULL, 80},
    {"prefetch", "L2::evict_last L2::evict_normal", NULL, 80},
    {"tanh ldmatrix", NULL, NULL, 75},
    {"ex2", "f16 f16x2", NULL, 75},
    {"match nanosleep fence mma wmma", NULL, NULL, 70},
    {"ld st atom red", "relaxed acquire release acq_rel", NULL, 70},
};

static bool has_part(PtxToken mnemonic, const char *names) {
    for (const char *at = mnemonic.text, *end = at + mnemonic.length; at < end;) {
        const char *dot = memchr(at, '.', end - at) ?: end;
        if (ptx_index_among((PtxToken){.text = at, .length = (int)(dot - at)}, names) >= 0)
            return true;
        at = dot + 1;
    }
    return false;
}

static int first_architecture(PtxToken opcode, PtxToken mnemonic, int target) {
    for (size_t r = 0; r < G_N_ELEMENTS(requirements); r++) {
        Requirement needs = requirements[r];
        if (needs.architecture > target &&
            (!needs.opcodes || ptx_index_among(opcode, needs.opcodes) >= 0) &&
            (!needs.with || has_part(mnemonic, needs.with)) &&
            (!needs.without || !has_part(mnemonic, needs.without)))
            return needs.architecture;
    }
    return 0;
}

void ptx_check_instruction(PtxParser *parser, PtxToken opcode, PtxToken mnemonic) {
    SimModule *module = parser->module;
    int target = module->target.architecture;
    int needed = target ? first_architecture(opcode, mnemonic, target) : 0;
    bool retired = target >= FIRST_WITHOUT_LOCKSTEP && ptx_index_among(opcode, "shfl vote") >= 0 &&
                   !has_part(mnemonic, "sync");
    if (module->invalid || (!needed && !retired))
        return;
    g_autofree char *name = ptx_token_text(mnemonic);
    g_autofree char *place = ptx_place_name(parser->function, parser->blame.place, mnemonic.line);
    if (retired)
        module->invalid = g_strdup_printf(
            _("nvcc would refuse this file: `%s`, used at %s, does not exist on GPUs since Volta. "
              "Use the form with `sync` and a mask."),
            name, place);
    else
        module->invalid = g_strdup_printf(
            _("nvcc would refuse this file: `%s`, used at %s, needs compute_%d or newer, and the "
              "file was built for compute_%d."),
            name, place, needed, target);
}

static char *check_kernel(const PtxFunction *entry) {
    const SimKernel *kernel = &entry->kernel;
    // A target for one family of GPUs, such as sm_90a, allows all the shared memory that it has.
    size_t limit = entry->module->target.suffix ? SIM_SHARED_LIMIT : SIM_PLAIN_SHARED_LIMIT;
    bool too_much_shared = kernel->static_shared > limit;
    if (!too_much_shared && entry->parameter_bytes <= SIM_PARAMETER_LIMIT)
        return NULL;
    g_autofree char *used =
        count_text(too_much_shared ? (int64_t)kernel->static_shared : entry->parameter_bytes);
    g_autofree char *allowed = count_text(too_much_shared ? (int64_t)limit : SIM_PARAMETER_LIMIT);
    return g_strdup_printf(
        too_much_shared
            ? _("nvcc would refuse this file: the __shared__ variables of %.200s take %s bytes, "
                "and the limit is %s. Use smaller arrays, or an extern __shared__ array whose size "
                "the launch gives.")
            : _("nvcc would refuse this file: the parameters of %.200s take %s bytes, and the "
                "limit is %s. Pass a pointer in place of a large struct."),
        kernel->written_name, used, allowed);
}

void ptx_check_module(SimModule *module) {
    for (guint e = 0; e < module->entries->len && !module->invalid; e++)
        module->invalid = check_kernel(module->entries->pdata[e]);
    size_t constant_bytes = 0;
    for (int v = 0; v < sim_module_variable_count(module); v++)
        if (sim_module_variable(module, v)->constant)
            constant_bytes += sim_module_variable(module, v)->size;
    if (!module->invalid && constant_bytes > SIM_CONSTANT_LIMIT) {
        g_autofree char *used = count_text((int64_t)constant_bytes);
        g_autofree char *allowed = count_text(SIM_CONSTANT_LIMIT);
        module->invalid = g_strdup_printf(
            _("nvcc would refuse this file: its __constant__ variables take %s bytes, and the "
              "limit is %s. Make the large ones __device__."),
            used, allowed);
    }
    for (guint e = 0; e < module->entries->len && module->invalid; e++) {
        SimKernel *kernel = module->entries->pdata[e];
        g_free((char *)kernel->refusal);
        kernel->refusal = g_strdup(module->invalid);
        kernel->refusal_code = SIM_ERROR_INVALID;
    }
}
