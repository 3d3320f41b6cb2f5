#include "engine/frontend/lines.h"
#include "engine/labs/delicm/facts/finders.h"
#include "engine/passes/ir_text.h"
#include "engine/polyhedral/load.h"
#include "engine/polyhedral/prepare/prepare.h"
#include "engine/polyhedral/remedies.h"
#include "engine/source/edits/restrict.h"
#include "engine/trace/say.h"

namespace passwalk::delicm {
namespace {

std::vector<std::string> memoryOutline(const source::Names& names, llvm::Function& function,
                                       Pipeline& pipeline, const storage::Copies& copies = {}) {
  const llvm::LoopInfo& loops = pipeline.get<llvm::LoopAnalysis>(function);
  llvm::ScalarEvolution& evolution = pipeline.get<llvm::ScalarEvolutionAnalysis>(function);
  std::vector<std::string> lines;
  for (const llvm::BasicBlock& block : function) {
    const std::string indent(2 * loops.getLoopDepth(&block), ' ');
    if (const llvm::Loop* loop = loops.getLoopFor(&block); loop && loop->getHeader() == &block)
      lines.push_back(
          say("{}loop {}:", indent.substr(2), polyhedral::counterOf(names, *loop, evolution).name));
    for (const llvm::Instruction& instruction : block) {
      const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
      if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) {
        if (const source::Access access = names.access(instruction);
            access.owner == source::Owner::User)
          lines.push_back(say("{}{} {}", indent, instruction.getOpcodeName(), access.text));
      }
      if (const auto copy = copies.find(instruction.getName().str()); phi && copy != copies.end())
        lines.push_back(say("{}phi of {}", indent, copy->second));
    }
  }
  return lines;
}

/// LICM's register has no name in the source, so it gets the array's.
void nameRegister(llvm::Value& value, const std::string& name, const std::string& cell,
                  storage::Copies& copies) {
  if (!llvm::isa<llvm::Instruction>(value) || copies.contains(value.getName().str()))
    return;
  value.setName(say("{}.{}_reg", name, copies.size() + 1));
  copies[value.getName().str()] = cell;
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&value))
    for (llvm::Value* incoming : phi->incoming_values())
      nameRegister(*incoming, name, cell, copies);
  for (llvm::User* user : value.users())
    if (llvm::isa<llvm::PHINode>(user))
      nameRegister(*user, name, cell, copies);
}

} // namespace

bool carriesScalar(llvm::Function& function, Pipeline& pipeline) {
  llvm::ScalarEvolution& evolution = pipeline.get<llvm::ScalarEvolutionAnalysis>(function);
  for (const llvm::Loop* loop : pipeline.get<llvm::LoopAnalysis>(function).getLoopsInPreorder())
    for (llvm::PHINode& phi : loop->getHeader()->phis())
      if (!evolution.isSCEVable(phi.getType()) ||
          !llvm::isa<llvm::SCEVAddRecExpr>(evolution.getSCEV(&phi)))
        return true;
  return false;
}

Promotion promote(const source::Names& names, llvm::Function& function, Pipeline& pipeline) {
  Promotion promotion{.ran = true, .before = memoryOutline(names, function, pipeline)};
  // LICM deletes a promoted store, and writes a new one after the loop.
  std::vector<llvm::WeakVH> old;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (llvm::isa<llvm::StoreInst>(instruction))
      old.emplace_back(&instruction);
  pipeline.run(function, "loop-mssa(licm),instsimplify,simplifycfg");

  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (!store || llvm::is_contained(old, store))
      continue;
    const source::Access access = names.access(*store);
    const std::string& array = access.array;
    nameRegister(*store->getValueOperand(), polyhedral::keyword(array) + "_reg", access.text,
                 promotion.copies);
    if (!llvm::is_contained(promotion.arrays, array))
      promotion.arrays.push_back(array);
    if (promotion.line == 0) {
      promotion.line = userLine(*store);
      promotion.cell = access.text;
    }
  }
  promotion.after = memoryOutline(names, function, pipeline, promotion.copies);
  return promotion;
}

std::optional<Offer> tryRestrictForLicm(const Job& job, const Program& program, int line) {
  const auto keepsCell = [](Job& trial) {
    std::optional<Program> edited = polyhedral::loadAtSmallSizes(trial, shownSize);
    llvm::Function* function =
        edited ? chooseFunction(trial, *edited, [](llvm::Function&) { return Interest::Plenty; })
               : nullptr;
    if (!function)
      return false;
    Pipeline pipeline(*edited->module);
    polyhedral::Variables unused;
    polyhedral::prepare(*function, pipeline, {}, unused);
    return !promote(source::Names(*edited), *function, pipeline).arrays.empty();
  };
  return polyhedral::offerRestrict(job, program, line, edits::restrictableParameters(program, line),
                                   "LICM keeps a cell in a register", keepsCell);
}

} // namespace passwalk::delicm
