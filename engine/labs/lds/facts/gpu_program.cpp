#include "engine/labs/lds/facts/gpu_program.h"

#include "engine/compile/machine_code.h"
#include "engine/frontend/functions.h"
#include "engine/frontend/opencl.h"
#include "engine/gpu/gpu_source.h"
#include "engine/labs/lds/facts/optimiser.h"
#include "engine/labs/lds/facts/surroundings.h"
#include "engine/passes/ir_text.h"
#include "engine/trace/say.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/TargetParser.h>

namespace passwalk::lds {
namespace {

std::string settleGpu(Job& job, const std::string& usual) {
  Option option = job.settings.declared("gpu");
  option.value = usual;
  if (option.objection(usual))
    option.choices.push_back({usual});
  return job.settings.settle(std::move(option));
}

/// IR that names a GPU starts on that one. A function's attribute beats the target machine's.
std::string settleGpuOfIr(Job& job, llvm::Module& module) {
  std::string usual = defaultGpu(job.request);
  for (const llvm::Function& function : llvm::reverse(module))
    if (const llvm::StringRef named = function.getFnAttribute("target-cpu").getValueAsString();
        llvm::AMDGPU::parseArchAMDGCN(named) != llvm::AMDGPU::GK_NONE)
      usual = named;
  std::string gpu = settleGpu(job, usual);
  for (llvm::Function& function : module) {
    if (const llvm::Attribute named = function.getFnAttribute("target-cpu");
        named.isValid() && named.getValueAsString() != gpu) {
      function.removeFnAttr("target-cpu");
      function.removeFnAttr("target-features");
    }
  }
  return gpu;
}

/// Null unless the type is of this kind, under whatever names and qualifiers.
const llvm::DICompositeType* compositeOf(const llvm::DIType* type, llvm::dwarf::Tag kind) {
  while (llvm::isa_and_present<llvm::DIDerivedType>(type) &&
         type->getTag() != llvm::dwarf::DW_TAG_pointer_type)
    type = llvm::cast<llvm::DIDerivedType>(type)->getBaseType();
  return type && type->getTag() == kind ? llvm::dyn_cast<llvm::DICompositeType>(type) : nullptr;
}

/// Empty for the file that was compiled.
std::string headerOf(llvm::StringRef file, const llvm::Module& module) {
  const llvm::StringRef name = llvm::sys::path::filename(file);
  for (const llvm::DICompileUnit* unit : module.debug_compile_units())
    if (llvm::sys::path::filename(unit->getFilename()) == name)
      return "";
  return name.str();
}

std::vector<SharedArray> memberArraysOf(const llvm::DIType* type, const llvm::Module& module) {
  std::vector<SharedArray> arrays;
  const auto* record = compositeOf(type, llvm::dwarf::DW_TAG_structure_type);
  for (const llvm::DINode* element : record ? record->getElements() : llvm::DINodeArray()) {
    const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(element);
    const auto* shape = compositeOf(member, llvm::dwarf::DW_TAG_array_type);
    if (!shape || shape->isVector())
      continue;
    SharedArray array{member->getName().str(), static_cast<int>(member->getLine())};
    std::uint64_t bytes = shape->getSizeInBits() / 8;
    for (const llvm::DINode* axis : shape->getElements()) {
      const auto* range = llvm::dyn_cast<llvm::DISubrange>(axis);
      const auto* count = range ? range->getCount().dyn_cast<llvm::ConstantInt*>() : nullptr;
      array.dimensions.push_back(count ? static_cast<int>(count->getZExtValue() & 0xffffff) : 0);
      bytes /= std::max(1, array.dimensions.back());
    }
    array.elementBytes = static_cast<int>(bytes);
    array.header = headerOf(member->getFilename(), module);
    arrays.push_back(std::move(array));
  }
  return arrays;
}

std::multimap<std::string, SharedArray> sharedArraysIn(const llvm::Module& module) {
  std::multimap<std::string, SharedArray> arrays;
  for (const llvm::GlobalVariable& global : module.globals()) {
    if (global.getAddressSpace() != llvm::AMDGPUAS::LOCAL_ADDRESS)
      continue;
    llvm::SmallVector<llvm::DIGlobalVariableExpression*> records;
    global.getDebugInfo(records);
    const llvm::DIGlobalVariable* variable = records.empty() ? nullptr : records[0]->getVariable();
    for (SharedArray& member : memberArraysOf(variable ? variable->getType() : nullptr, module))
      arrays.emplace(global.getName(), std::move(member));
    llvm::Type* type = global.getValueType();
    if (!type->isArrayTy())
      continue;
    SharedArray array{(variable ? variable->getName() : global.getName()).str(),
                      variable ? static_cast<int>(variable->getLine()) : 0};
    for (; type->isArrayTy(); type = type->getArrayElementType())
      array.dimensions.push_back(static_cast<int>(type->getArrayNumElements() & 0xffffff));
    if (type->isSized())
      array.elementBytes = static_cast<int>(module.getDataLayout().getTypeAllocSize(type));
    array.header = headerOf(variable ? variable->getFilename() : "", module);
    array.symbol = global.getName();
    arrays.emplace(global.getName(), std::move(array));
  }
  return arrays;
}

void addLocalParameters(const llvm::Function& kernel, std::vector<SharedArray>& arrays) {
  const llvm::DISubprogram* described = kernel.getSubprogram();
  if (!described || !isKernel(kernel))
    return;
  for (const llvm::Argument& argument : kernel.args())
    if (argument.getType()->isPointerTy() &&
        argument.getType()->getPointerAddressSpace() == llvm::AMDGPUAS::LOCAL_ADDRESS)
      arrays.push_back(
          {.name = argument.getName().str(),
           .line = static_cast<int>(described->getLine()),
           .dimensions = {0},
           .elementBytes = static_cast<int>(argument.getParamAlign().valueOrOne().value()),
           .isParameter = true});
}

bool isUsedIn(const llvm::Value& value, const llvm::Function& function) {
  return llvm::any_of(value.users(), [&](const llvm::User* user) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
    return instruction ? instruction->getFunction() == &function
                       : llvm::isa<llvm::ConstantExpr>(user) && isUsedIn(*user, function);
  });
}

std::optional<GpuProgram> loadIr(Job& job, Switches switches) {
  std::optional<Program> program = loadProgram(job, {.triple = amdTriple});
  if (!program)
    return std::nullopt;
  if (const llvm::Triple& triple = program->module->getTargetTriple(); !triple.isAMDGCN()) {
    job.report.fail({.message = say("this IR is for {}, and this lab needs IR for an AMD GPU; "
                                    "name {} as its triple, or none",
                                    triple.str(), amdTriple)});
    return std::nullopt;
  }
  std::string gpu = settleGpuOfIr(job, *program->module);
  auto arrays = sharedArraysIn(*program->module);
  return GpuProgram{std::move(*program), std::move(gpu), switches, std::move(arrays)};
}

/// Code generation depends on the order of each value's uses, which text does not record. Going
/// through text gives the very code that `llc` makes of the trace's file.
void rereadAsText(GpuProgram& loaded) {
  const std::string name = loaded.function->getName().str();
  std::string text;
  llvm::raw_string_ostream(text) << *loaded.program.module;
  llvm::SMDiagnostic error;
  if (auto module = llvm::parseAssemblyString(text, error, *loaded.program.context)) {
    loaded.function = module->getFunction(name);
    loaded.program.module = std::move(module);
  }
}

/// A line in a helper stands for the kernel that it is inlined into, where its LDS accesses are.
llvm::Function* chooseKernel(Job& job, Program& program) {
  Request request = job.request;
  if (const llvm::Function* kernel =
          request.line > 0 ? kernelWithLine(*program.module, request.line) : nullptr)
    request.line = static_cast<int>(kernel->getSubprogram()->getLine());
  int enough = 1;
  for (const llvm::Function& function : *program.module)
    if (request.startsOnMostTelling && isKernel(function) &&
        function.getInstructionCount() <= mostInstructions)
      enough = std::max(enough, countLdsAccesses(function));
  const auto interest = [&](llvm::Function& function) {
    return !isKernel(function)                    ? Interest::Nothing
           : countLdsAccesses(function) >= enough ? Interest::Plenty
                                                  : Interest::Something;
  };
  Job atKernel{request, job.settings, job.report};
  return chooseFunction(atKernel, program, interest, std::not_fn(isKernelBody));
}

/// Keeping a big helper for the user to look at stops LLVM from inlining it, as clang would.
bool mayHaveMissedInlining(const llvm::Function& function) {
  const auto callsHelper = [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
    return callee && !callee->isDeclaration() && !callee->hasFnAttribute(llvm::Attribute::NoInline);
  };
  return isKernel(function) && llvm::any_of(llvm::instructions(function), callsHelper);
}

void reloadExactly(const Job& job, GpuProgram& loaded) {
  Request request = job.request;
  request.line = 0;
  Report unheard([](const Trace&) {});
  Settings settings = job.settings.reportingTo(unheard);
  Job aside{request, settings, unheard};
  std::optional<GpuProgram> exact = loadOptimised(aside, loaded.gpu, loaded.switches, true);
  if (!exact)
    return;
  exact->function = chooseFunction(
      aside, exact->program, [](llvm::Function&) { return Interest::Plenty; },
      [&](const llvm::Function& each) { return each.getName() == loaded.function->getName(); });
  if (exact->function)
    loaded = std::move(*exact);
}

} // namespace

std::vector<SharedArray> GpuProgram::arraysOf(const llvm::Function& user) const {
  std::vector<SharedArray> used;
  for (const auto& [symbol, array] : arrays)
    if (const llvm::GlobalVariable* global = user.getParent()->getNamedGlobal(symbol);
        global && isUsedIn(*global, user))
      used.push_back(array);
  std::ranges::stable_sort(used, {}, &SharedArray::line);
  addLocalParameters(user, used);
  return used;
}

std::optional<GpuProgram> loadOptimised(Job& job, const std::string& gpu, Switches switches,
                                        bool isExact) {
  std::optional<Program> program = loadGpuSource(job, gpu, {.isExact = isExact});
  if (!program)
    return std::nullopt;
  job.report.phase("optimising the IR");
  auto arrays = sharedArraysIn(*program->module);
  const auto isHelper = [](const llvm::Function& each) {
    return !isKernel(each) && !isKernelBody(each);
  };
  const bool keepsHelpers = !isExact && !userFunctions(*program, isHelper).empty();
  optimise(*program, switches.slp, isExact && program->language != Language::OpenCl);
  return GpuProgram{std::move(*program), gpu, switches, std::move(arrays), isExact, keepsHelpers};
}

std::optional<GpuProgram> loadGpuProgram(Job& job) {
  const std::optional<Language> language = languageOf(job.request.path);
  if ((language == Language::C || language == Language::Cxx) && !isGpuSource(job.request)) {
    job.report.fail({.message = "this lab needs a GPU kernel: OpenCL C in a .cl file, HIP or CUDA "
                                "with a __global__ function, or IR; the examples have some"});
    return std::nullopt;
  }
  const Switches switches{job.settings.on("slp"), job.settings.on("load-store-vectorizer")};
  std::optional<GpuProgram> loaded =
      isIr(language) ? loadIr(job, switches)
                     : loadOptimised(job, settleGpu(job, defaultGpu(job.request)), switches,
                                     !readFlags(job.request).level.empty());
  if (!loaded)
    return std::nullopt;
  loaded->function = chooseKernel(job, loaded->program);
  if (!loaded->function)
    return std::nullopt;
  if (!loaded->isExact && !loaded->program.isPrepared && mayHaveMissedInlining(*loaded->function))
    reloadExactly(job, *loaded);
  if (const unsigned size = loaded->function->getInstructionCount(); size > mostInstructions) {
    job.report.fail({Failure::Kind::Limit,
                     say("the function has {} IR instructions, and this lab takes {}; unroll less",
                         size, mostInstructions)});
    return std::nullopt;
  }
  return loaded;
}

void isolateFunction(GpuProgram& loaded) {
  if (loaded.program.isPrepared || loaded.isExact) {
    emptyBystanders(*loaded.function);
  } else {
    dropAllBut(*loaded.function);
    rereadAsText(loaded);
  }
}

std::string symbolOf(const GpuProgram& loaded) {
  return loaded.function->getName().str();
}

std::string backEndInput(const GpuProgram& loaded) {
  return moduleText(*loaded.program.module);
}

} // namespace passwalk::lds
