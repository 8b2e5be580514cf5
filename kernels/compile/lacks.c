#include "kernels/compile/lacks.h"

#include "kernels/base/language.h"

// In the words of GNU's, LLVM's and Apple's linkers.
#define UNDEFINED(name)                                                                            \
    "undefined (reference to|symbol:) `?(" name ")|(?m:^  \"?_(" name ").*, referenced from)"
#define NO_NAME(name)                                                                              \
    "(undeclared identifier|unknown type name|no (member|template|type) named|identifier) "        \
    "['\"`]?(" name ")|" UNDEFINED(name)
#define LIBRARIES "cublas|cufft|cusparse|cusolver|cudnn|nccl|npp|nvrtc"

// Something that fplab lacks, or a mistake that the compiler's words do not explain.
typedef struct {
    const char *headers; // a pattern for how their names begin, or NULL
    const char *sign;    // a pattern for the compiler's output, or NULL
    bool only_clang;     // nvcc has it
    const char *advice;
} Lack;

// The first that fits is the one shown.
static const Lack lacks[] = {
    {NULL, "'(cstdlib|assert\\.h|stddef\\.h)' file not found", true,
     N_("clang cannot find the C++ library's headers. Install the package libstdc++-N-dev, where N "
        "ends the line `Selected GCC installation` of `clang -v`.")},
    {NULL, "unsupported GNU version|host compiler|gcc: (No such file|not found)|cc1plus'", false,
     N_("nvcc needs a g++ that it supports. Install one, or use `--compiler clang`.")},
    {"torch/|ATen/|c10/|pybind11/", NULL, false,
     N_("fplab does not have PyTorch's headers. Keep the kernel, and launch it on plain pointers.")},
    {"helper_", NULL, false,
     N_("That header belongs to NVIDIA's samples, and not to CUDA. Give their Common folder with "
        "-I, or write the few lines that you use from it.")},
    {LIBRARIES, NO_NAME(LIBRARIES), false,
     N_("fplab does not have NVIDIA's libraries, such as cuBLAS, cuFFT and cuDNN. Write that step "
        "as a kernel or as a loop on the host.")},
    {"curand", NO_NAME("curand"), false,
     N_("fplab does not have cuRAND, except for curand_kernel.h with nvcc. Make the random numbers "
        "on the host, and copy them to the device.")},
    {"thrust/|cub/|cuda/", NULL, true,
     N_("Thrust, CUB and libcu++ need nvcc. Install it, or write that step as a kernel.")},
    {NULL, NO_NAME("omp_") "|'omp\\.h' file not found", false,
     N_("fplab does not have OpenMP. Its pragmas are ignored, so remove only its header and its calls. std::chrono can time code.")},
    {"mma\\.h", NO_NAME("nvcuda|wmma"), true,
     N_("Tensor cores (mma.h) need nvcc, and a real GPU to run on.")},
    {"nvtx|nvToolsExt", NULL, true,
     N_("NVTX needs nvcc, and only labels a profile. Remove its header and its calls.")},
    {"(texture|surface)_\\w*(types|functions)",
     NO_NAME("tex[123]D|surf[123]D|texture\\b|cudaResourceDesc|"
             "cuda\\w*(Texture|Surface|Array|ChannelDesc|ChannelFormat)"),
     false,
     N_("fplab does not have textures, surfaces or CUDA arrays. Read a plain array through a "
        "pointer.")},
    {NULL, NO_NAME("cuda\\w*(Graph|Capture)"), false,
     N_("fplab does not have CUDA graphs. Launch the kernels on a stream.")},
    {NULL, NO_NAME("cu(Init|Ctx|Device|Module|Mem|Launch)|CU(result|device|context|module)"), false,
     N_("fplab does not have CUDA's driver API. Use the runtime API, whose names begin with "
        "`cuda`.")},
    {NULL, NO_NAME("this_cluster|cluster_group|__cluster_dims__"), true,
     N_("Clusters of blocks need nvcc, and a real GPU to run on.")},
    {NULL, NO_NAME("__(shfl(_up|_down|_xor)?|ballot|any|all)\\b"), false,
     N_("Today's GPUs have only the forms that end in _sync, which take a mask first: "
        "__shfl_down_sync(0xffffffff, value, 1).")},
    {NULL, NO_NAME("__reduce_\\w+_sync"), false,
     N_("That needs a newer GPU. Add the line `// Built with: -arch=sm_80` to the file.")},
    {NULL, "to __global__ function .* in __(global|device)__|requires separate compilation", false,
     N_("fplab cannot launch a kernel from a kernel. Launch both from the host.")},
    {NULL, UNDEFINED("_*cuda"), false, N_("fplab's CUDA runtime does not have that call.")},
    {"cuda_\\w+\\.h|cooperative_groups/",
     NO_NAME("cuda[A-Z]|__[a-z]") "|in namespace 'cooperative_groups'", true,
     N_("fplab's own CUDA headers do not have that. If its spelling is right, it needs nvcc.")},
    {NULL, "fatal error: .*\\.(h|cuh|hpp)\\b.*(file not found|No such file or directory)", false,
     N_("If that header is in another folder, give the folder with -I.")},
};

static bool finds(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static bool names_header(const Lack *lack, const char *header) {
    g_autofree char *pattern = lack->headers ? g_strdup_printf("^(%s)", lack->headers) : NULL;
    return pattern && header && finds(pattern, header);
}

GMatchInfo *lacks_missing_header(const char *log) {
    g_autoptr(GRegex) missing = g_regex_new(
        "^.*:\\d+: fatal error: (?|'(.+)' file not found|(.+): No such file or directory)$",
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(missing, log, 0, &match) ? g_steal_pointer(&match) : NULL;
}

const char *lacks_advice(CompilerKind kind, const char *log) {
    g_autoptr(GMatchInfo) missing = lacks_missing_header(log);
    g_autofree char *header = missing ? g_match_info_fetch(missing, 1) : NULL;
    for (const Lack *lack = lacks; lack < lacks + G_N_ELEMENTS(lacks); lack++)
        if ((!lack->only_clang || kind == COMPILER_CLANG) &&
            (names_header(lack, header) || (lack->sign && finds(lack->sign, log))))
            return _(lack->advice);
    return NULL;
}

const char *lacks_header_advice(const char *header) {
    for (const Lack *lack = lacks; lack < lacks + G_N_ELEMENTS(lacks); lack++)
        if (names_header(lack, header))
            return _(lack->advice);
    return NULL;
}
