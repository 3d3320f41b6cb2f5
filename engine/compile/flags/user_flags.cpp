#include "engine/compile/flags/user_flags.h"

#include "engine/compile/flags/command_words.h"
#include "engine/compile/flags/flag_kinds.h"
#include "engine/trace/say.h"

#include <clang/Options/Options.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Option/OptTable.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/AArch64TargetParser.h>
#include <llvm/TargetParser/TargetParser.h>
#include <llvm/TargetParser/Triple.h>

#include <filesystem>

namespace passwalk {
namespace {

namespace ids = clang::options;

const std::string x86Triple = "x86_64-linux-gnu";
const std::string armTriple = "aarch64-linux-gnu";

bool isArmProcessor(llvm::StringRef value) {
  const llvm::StringRef name = value.split('+').first;
  return llvm::AArch64::parseArch(name) || (name != "generic" && llvm::AArch64::parseCpu(name));
}

class FlagReader {
public:
  FlagReader(const Request& request, UserFlags& flags) : request_(request), flags_(flags) {}

  /// A cross compiler's name starts with its target.
  void readCompiler(llvm::StringRef name) {
    flags_.asksForCxx = name.contains("++") || name.ends_with("cxx") || name.ends_with("icpx");
    const llvm::Triple::ArchType target = llvm::Triple(name.split('-').first).getArch();
    if (target == llvm::Triple::aarch64)
      flags_.triple = armTriple;
    else if (target != llvm::Triple::x86_64 && target != llvm::Triple::UnknownArch)
      flags_.warnings.push_back(
          say("the target of '{}' is left out: PassWalk compiles for x86-64 and AArch64",
              shortened(name, 200)));
  }

  void read(const std::vector<std::string>& words) {
    const auto texts = llvm::map_to_vector(words, [](const auto& word) { return word.c_str(); });
    unsigned unfinished = 0;
    unsigned missingValues = 0;
    const llvm::opt::InputArgList list = clang::getDriverOptTable().ParseArgs(
        texts, unfinished, missingValues, llvm::opt::Visibility(ids::ClangOption));
    for (const llvm::opt::Arg* flag : list)
      if (!takePath(*flag) && !takeTarget(*flag) && !takeSpecial(*flag) && !take(*flag, list))
        leaveOut(flag->getAsString(list), "PassWalk takes only flags that it knows to shape the "
                                          "code, and none that load, run or write anything");
    if (missingValues > 0)
      leaveOut(words.at(unfinished), "it needs a value");
    // On x86, gcc reads -mcpu as -mtune, and clang refuses it.
    for (std::string& word : flags_.processor)
      if (flags_.triple != armTriple && word.starts_with("-mcpu="))
        word.replace(0, 5, "-mtune");
  }

  void leaveOut(const std::string& flag, const std::string& reason) {
    flags_.warnings.push_back(say("'{}' is left out: {}", shortened(flag, 200), reason));
  }

private:
  bool takePath(const llvm::opt::Arg& flag) {
    using Kind = UserFlags::Folder::Kind;
    static const std::map<unsigned, Kind> kinds{{ids::OPT_iquote, Kind::Quoted},
                                                {ids::OPT_I, Kind::Angled},
                                                {ids::OPT_isystem, Kind::System},
                                                {ids::OPT_idirafter, Kind::Last}};
    const unsigned id = flag.getOption().getID();
    if (kinds.contains(id))
      flags_.folders.push_back(
          {kinds.at(id), std::filesystem::path(flagsFolderOf(request_)) / flag.getValue()});
    else if (id == ids::OPT_include)
      flags_.includes.emplace_back(flag.getValue());
    else if (id == ids::OPT_D || id == ids::OPT_U)
      flags_.macros.push_back({flag.getValue(), id == ids::OPT_U});
    else
      return false;
    return true;
  }

  bool takeTarget(const llvm::opt::Arg& flag) {
    const unsigned id = flag.getOption().getID();
    if (id == ids::OPT_target) {
      const llvm::Triple triple(llvm::Triple::normalize(flag.getValue()));
      const bool isX86 = triple.getArch() == llvm::Triple::x86_64;
      if ((!isX86 && triple.getArch() != llvm::Triple::aarch64) || triple.isOSWindows() ||
          triple.isOSDarwin())
        return triple.isAMDGCN();
      flags_.triple = isX86 ? x86Triple : armTriple;
      return true;
    }
    if ((id != ids::OPT_offload_arch_EQ && id != ids::OPT_mcpu_EQ) || flag.getNumValues() == 0)
      return false;
    const llvm::StringRef name = llvm::StringRef(flag.getValue()).split(':').first;
    if (llvm::AMDGPU::parseArchAMDGCN(name) == llvm::AMDGPU::GK_NONE)
      return name.starts_with("sm_");
    if (flags_.gpu.empty())
      flags_.gpu = name;
    return true;
  }

  bool takeSpecial(const llvm::opt::Arg& flag) {
    static const llvm::Regex fileName(R"(^[^@$`].*\.[A-Za-z][A-Za-z+]*(\.[0-9]+)*$)");
    switch (flag.getOption().getID()) {
    case ids::OPT_INPUT:
      return fileName.match(flag.getValue());
    case ids::OPT__DASH_DASH:
      return true;
    case ids::OPT_x:
      flags_.asksForCxx = llvm::StringRef(flag.getValue()).starts_with("c++");
      return kindOf(flag) == FlagKind::Idle;
    case ids::OPT_fopenmp_EQ: // The name of a run-time library, which nothing here links.
      if (flag.containsValue("libgomp"))
        leaveOut("-fopenmp=libgomp", "clang links that library, but then ignores the pragmas");
      else
        flags_.words.emplace_back("-fopenmp");
      return true;
    case ids::OPT_mllvm:
      flags_.polly |= flag.containsValue("-polly");
      return flag.containsValue("-polly");
    default:
      return false;
    }
  }

  bool take(const llvm::opt::Arg& flag, const llvm::opt::ArgList& list) {
    const FlagKind kind = kindOf(flag);
    if (kind == FlagKind::Idle || kind == FlagKind::Refused)
      return kind == FlagKind::Idle;
    // One word, so that the driver cannot take a value for a flag.
    const std::string word =
        flag.getOption().getPrefixedName().str() + (flag.getNumValues() > 0 ? flag.getValue() : "");
    if (kind == FlagKind::Code) {
      const bool isLevel = flag.getOption().matches(ids::OPT_O_Group);
      if (isLevel && !llvm::Regex("^-O([0-4szg]|fast)$").match(word)) {
        leaveOut(flag.getAsString(list), "there is no such level");
        return true;
      }
      flags_.level = isLevel ? word : flags_.level;
      flags_.words.push_back(word);
      return true;
    }
    if (flag.getNumValues() > 0 && isArmProcessor(flag.getValue()))
      flags_.triple = armTriple;
    flags_.processor.push_back(word);
    return true;
  }

  const Request& request_;
  UserFlags& flags_;
};

} // namespace

bool UserFlags::has(std::initializer_list<std::string_view> names) const {
  for (const std::string& word : llvm::reverse(words))
    for (const std::string_view name : names)
      if (word == name || word == say("-fno-{}", name.substr(2)))
        return word == name;
  return false;
}

bool UserFlags::hasFastMath() const {
  for (const std::string& word : llvm::reverse(words)) {
    if (llvm::is_contained({"-ffast-math", "-ffp-model=fast", "-ffp-model=aggressive"}, word) ||
        (word == "-Ofast" && level == word))
      return true;
    if (llvm::is_contained({"-fno-fast-math", "-fno-associative-math", "-fsigned-zeros",
                            "-fno-unsafe-math-optimizations", "-ffp-model=precise",
                            "-ffp-model=strict"},
                           word))
      return false;
  }
  return false;
}

UserFlags::OpenMp UserFlags::openMp() const {
  return has({"-fopenmp"}) ? OpenMp::On : has({"-fopenmp-simd"}) ? OpenMp::SimdOnly : OpenMp::Off;
}

UserFlags readFlags(const Request& request) {
  UserFlags flags;
  if (request.flags.empty())
    return flags;
  const CommandWords command = splitCommand(request.flags);
  FlagReader reader(request, flags);
  reader.readCompiler(command.compiler);
  reader.read(translateNvcc(command.arguments, command.compiler.starts_with("nvcc")));
  for (const std::string& other : command.otherCommands)
    reader.leaveOut(other, "it is another command, and PassWalk runs none");
  if (isIr(languageOf(request.path)) || languageOf(request.path) == Language::Isl) {
    std::vector<std::string> idle = flags.words;
    llvm::append_range(idle, flags.processor);
    if (!idle.empty())
      reader.leaveOut(spellWords(idle), "compiler flags act on source code, and this file is none");
    return {.warnings = flags.warnings};
  }
  return flags;
}

std::string flagsWith(const Request& request, const std::string& more) {
  CommandWords command = splitCommand(request.flags);
  // After `&&` or `--`, the new flags would not be the compiler's.
  if (std::erase(command.arguments, "--") == 0 && command.otherCommands.empty())
    return trimmed(say("{} {}", trimmed(request.flags), more));
  return trimmed(say("{} {} {}", command.compiler, spellWords(command.arguments), more));
}

std::string flagsWithout(const Request& request, const std::vector<std::string>& words) {
  CommandWords command = splitCommand(request.flags);
  std::erase_if(command.arguments,
                [&](const auto& each) { return llvm::is_contained(words, each); });
  return trimmed(say("{} {}", command.compiler, spellWords(command.arguments)));
}

std::string flagsFolderOf(const Request& request) {
  return request.flagsFolder.empty() ? std::filesystem::path(request.path).parent_path().string()
                                     : request.flagsFolder;
}

} // namespace passwalk
