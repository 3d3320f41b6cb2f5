// Flags are let through by name, so one that a later clang adds is refused until it is listed.

#include "engine/compile/flags/flag_kinds.h"

#include <clang/Options/Options.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Option/Arg.h>

namespace passwalk {
namespace {

namespace ids = clang::options;

/// Without the `f` or `fno-`.
const std::set<std::string_view> codeSwitches{
    // Floating point.
    "approx-func", "associative-math", "complex-arithmetic=", "cx-fortran-rules",
    "cx-limited-range", "denormal-fp-math=", "excess-precision=", "fast-math", "finite-math-only",
    "fp-contract=", "fp-exception-behavior=", "fp-model=", "honor-infinities", "honor-nans",
    "math-errno", "reciprocal-math", "rounding-math", "signed-zeros", "trapping-math",
    "unsafe-math-optimizations", "veclib=",
    // What the language promises.
    "builtin", "builtin-", "common", "delete-null-pointer-checks", "finite-loops", "freestanding",
    "gnu89-inline", "pointer-tbaa", "short-enums", "signed-char", "strict-aliasing", "strict-enums",
    "strict-overflow", "struct-path-tbaa", "trapv", "unsigned-char", "wrapv", "wrapv-pointer",
    "exceptions", "rtti", "permissive", "char8_t", "threadsafe-statics", "ms-extensions",
    // The optimiser.
    "experimental-loop-fusion", "inline", "inline-functions", "inline-hint-functions",
    "jump-tables", "loop-interchange", "optimize-sibling-calls", "slp-vectorize", "unroll-loops",
    "vectorize", "openmp", "openmp-simd", "openmp-version=",
    // Whether a call may be inlined, and the code around it.
    "PIC", "pic", "PIE", "pie", "plt", "semantic-interposition",
    "visibility=", "visibility-inlines-hidden", "omit-frame-pointer", "stack-protector",
    "stack-protector-all", "stack-protector-strong", "stack-clash-protection",
    // GPUs.
    "gpu-flush-denormals-to-zero", "gpu-approx-transcendentals"};

/// How gcc's and clang's other flags for output and messages start.
constexpr std::array idlePrefixes{"-fcolor-diagnostics",
                                  "-fdiagnostics-color",
                                  "-fdiagnostics-show",
                                  "-fno-diagnostics",
                                  "-fmessage-length",
                                  "-fmax-errors",
                                  "-ferror-limit",
                                  "-fsyntax-only",
                                  "-fverbose-asm",
                                  "-ffunction-sections",
                                  "-fdata-sections",
                                  "-ffile-prefix-map",
                                  "-fdebug-prefix-map",
                                  "-fmacro-prefix-map",
                                  "-fno-discard-value-names",
                                  "-ftree-vectorizer-verbose",
                                  "-fuse-ld",
                                  "-masm=",
                                  "-m64",
                                  "-pipe",
                                  "-pthread",
                                  "-pedantic",
                                  "--pedantic",
                                  "-static",
                                  "-no-pie",
                                  "-Wa,",
                                  "-rdynamic",
                                  "-shared"};

bool isAny(const llvm::opt::Option& option, std::initializer_list<ids::ID> wanted) {
  return std::ranges::any_of(wanted, [&](ids::ID id) { return option.matches(id); });
}

bool isIdle(const llvm::opt::Arg& flag) {
  const llvm::opt::Option& option = flag.getOption();
  const llvm::StringRef spelling =
      option.matches(ids::OPT_UNKNOWN) ? flag.getValue() : flag.getSpelling();
  if (llvm::any_of(idlePrefixes, [&](const char* start) { return spelling.starts_with(start); }))
    return true;
  // With `=FILE`, gcc writes its report there.
  if (spelling.starts_with("-fopt-info"))
    return !spelling.contains('=');
  // Intel's -xHost and -xAVX2 name a processor, and no language.
  if (option.matches(ids::OPT_x))
    return !llvm::isUpper(*flag.getValue());
  // -Wp passes flags on unseen, --ld-path names a program, and --coverage adds counters.
  if (isAny(option, {ids::OPT_Wp_COMMA, ids::OPT_coverage, ids::OPT_ld_path_EQ, ids::OPT_MJ}))
    return false;
  return isAny(option,
               {ids::OPT_o, ids::OPT_c, ids::OPT_S, ids::OPT_E, ids::OPT_emit_llvm, ids::OPT_v,
                ids::OPT_w, ids::OPT_W_Group, ids::OPT_R_Group, ids::OPT_M_Group,
                ids::OPT_Link_Group, ids::OPT_DebugInfo_Group, ids::OPT_offload_device_only});
}

} // namespace

FlagKind kindOf(const llvm::opt::Arg& flag) {
  const llvm::opt::Option& option = flag.getOption();
  llvm::StringRef name = option.getName();
  if (((name.consume_front("fno-") || name.consume_front("f")) && codeSwitches.contains(name)) ||
      isAny(option, {ids::OPT_O_Group, ids::OPT_std_EQ, ids::OPT_ansi, ids::OPT_cl_std_EQ,
                     ids::OPT_cl_fast_relaxed_math, ids::OPT_cl_mad_enable,
                     ids::OPT_cl_unsafe_math_optimizations, ids::OPT_cl_finite_math_only,
                     ids::OPT_cl_no_signed_zeros, ids::OPT_cl_single_precision_constant}))
    return FlagKind::Code;
  if (isAny(option,
            {ids::OPT_march_EQ, ids::OPT_mcpu_EQ, ids::OPT_mtune_EQ, ids::OPT_m_x86_Features_Group,
             ids::OPT_m_x86_AVX10_Features_Group, ids::OPT_mprefer_vector_width_EQ,
             ids::OPT_msve_vector_bits_EQ, ids::OPT_mfpmath_EQ, ids::OPT_mgeneral_regs_only}))
    return FlagKind::Processor;
  return isIdle(flag) ? FlagKind::Idle : FlagKind::Refused;
}

} // namespace passwalk
