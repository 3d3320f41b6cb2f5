#include "engine/flow/facts/reading.h"

#include "engine/flow/facts/statements.h"
#include "engine/flow/versions.h"
#include "engine/frontend/bindings.h"
#include "engine/frontend/lines.h"
#include "engine/trace/say.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/DominanceFrontier.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace passwalk::flow {
namespace {

std::string labelOf(const llvm::Instruction& exit, unsigned way) {
  if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&exit))
    return way == 0 ? "other"
                    : llvm::toString((choice->case_begin() + (way - 1))->getCaseValue()->getValue(),
                                     10, /*Signed=*/true);
  if (llvm::isa<llvm::InvokeInst>(exit))
    return way == 1 ? "throws" : "";
  if (!llvm::isa<llvm::BranchInst>(exit) || exit.getNumSuccessors() < 2)
    return "";
  return way == 0 ? "yes" : "no";
}

bool storesConstant(const llvm::User* user) {
  return llvm::isa<llvm::StoreInst>(user) && llvm::isa<llvm::Constant>(user->getOperand(0));
}

Variable variableIn(llvm::AllocaInst& slot, const std::string& irName, bool usesIrNames) {
  Variable variable{.name = irName, .irName = irName, .line = userLine(slot), .isOwn = usesIrNames};
  for (const llvm::DbgVariableRecord* record : llvm::findDVRDeclares(&slot)) {
    const llvm::DILocalVariable& declared = *record->getVariable();
    // Clang keeps the address of an object that is returned only for a debugger's sake.
    if (declared.getName().empty() || slot.getName().starts_with("result.ptr"))
      continue;
    variable.name = declared.getName();
    variable.line = static_cast<int>(declared.getLine());
    variable.isOwn = !declared.isArtificial() && isInUserFile(*declared.getScope());
    variable.isUnsigned = isUnsignedType(declared.getType());
    variable.isParameter = declared.isParameter();
    variable.isReference =
        declared.getType() && declared.getType()->getTag() == llvm::dwarf::DW_TAG_reference_type;
    const llvm::DIType* referee =
        variable.isReference ? llvm::cast<llvm::DIDerivedType>(declared.getType())->getBaseType()
                             : nullptr;
    variable.refersToConstant = referee && referee->getTag() == llvm::dwarf::DW_TAG_const_type;
    variable.isFolded = declared.getType() &&
                        declared.getType()->getTag() == llvm::dwarf::DW_TAG_const_type &&
                        llvm::any_of(slot.users(), storesConstant);
  }
  if (std::string names = bindingsIn(slot); !names.empty())
    variable.name = std::move(names);
  return variable;
}

} // namespace

bool isUnsignedType(const llvm::DIType* type) {
  while (llvm::isa_and_nonnull<llvm::DIDerivedType>(type) && type->getSizeInBits() == 0)
    type = llvm::cast<llvm::DIDerivedType>(type)->getBaseType();
  const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type);
  return basic && basic->getSignedness() == llvm::DIBasicType::Signedness::Unsigned;
}

Reading::Reading(const Program& program, llvm::Function& function, bool ofValues)
    : function(function), code{.isOfValues = ofValues, .isMarkedOptnone = function.hasOptNone()} {
  function.removeFnAttr(llvm::Attribute::OptimizeNone);
  const IrNames names = irNamesIn(function);
  for (llvm::BasicBlock& block : function) {
    indexOf[&block] = static_cast<int>(blocks.size());
    blocks.push_back(&block);
    code.blocks.push_back({.name = names.at(&block)});
  }
  readBlocks();

  const auto addValue = [&](llvm::Value& value, int line) {
    const std::string& name = names.at(&value);
    code.variables.push_back({.name = "%" + name, .irName = name, .line = line, .round = 1});
    homes.emplace_back(&value);
  };
  for (llvm::Argument& argument : function.args())
    if (ofValues)
      addValue(argument, static_cast<int>(function.getSubprogram()->getLine()));
  for (llvm::Instruction& each : llvm::instructions(function))
    if (ofValues && !each.getType()->isVoidTy()) {
      addValue(each, userLine(each));
    } else if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&each)) {
      code.variables.push_back(variableIn(*slot, names.at(slot), program.usesIrNames));
      homes.emplace_back(slot);
    }
  std::set<std::string> keys;
  for (Variable& variable : code.variables) {
    variable.key = ofValues ? variable.irName : variable.name;
    while (!keys.insert(variable.key).second)
      variable.key += say("@{}", variable.line);
  }
  ofValues ? readValues() : readSlots();
  writeStatements(*this, program, names);
}

void Reading::readBlocks() {
  llvm::DominatorTree tree(function);
  llvm::DominanceFrontier frontiers;
  frontiers.analyze(tree);
  int rank = 0;
  for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function))
    code.blocks[indexOf[block]].rank = rank++;
  for (int index = 0; index < blocks.size(); ++index) {
    Block& block = code.blocks[index];
    const llvm::Instruction& exit = *blocks[index]->getTerminator();
    for (unsigned way = 0; way < exit.getNumSuccessors(); ++way) {
      const int to = indexOf[exit.getSuccessor(way)];
      if (code.blocks[to].predecessors.insert(index).second)
        block.jumps.push_back({to, labelOf(exit, way)});
      else if (const std::string label = labelOf(exit, way); !label.empty())
        std::ranges::find(block.jumps, to, &Jump::to)->label += "," + label;
    }
    if (!block.canRun())
      continue;
    if (index > 0) {
      block.idom = indexOf[tree[blocks[index]]->getIDom()->getBlock()];
      code.blocks[block.idom].children.push_back(index);
    }
    for (const llvm::BasicBlock* beyond : frontiers.find(blocks[index])->second)
      block.frontier.insert(indexOf[beyond]);
  }
}

/// The pass goes round until it finds no more: once `p = &x` is gone, `*p` is a plain use of `x`.
/// Those rounds are made on a copy, to learn which variable each load and store will turn out to
/// use.
void Reading::readSlots() {
  Scratch scratch(function);
  std::map<const llvm::Value*, const llvm::Instruction*> originals;
  for (const llvm::Instruction& each : llvm::instructions(function))
    originals[scratch.copies[&each]] = &each;
  std::map<const llvm::Instruction*, int> variableOf;
  llvm::DominatorTree tree(scratch.function);
  for (int round = 1;; ++round) {
    std::vector<llvm::AllocaInst*> ready;
    for (int index = 0; index < homes.size(); ++index) {
      if (code.variables[index].round > 0)
        continue;
      auto* slot = llvm::cast<llvm::AllocaInst>(scratch.copies[homes[index]]);
      if (!slot->getParent()->isEntryBlock() || !llvm::isAllocaPromotable(slot))
        continue;
      code.variables[index].round = round;
      ready.push_back(slot);
      for (const llvm::User* user : slot->users())
        if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(user))
          variableOf[originals[user]] = index;
    }
    if (ready.empty())
      break;
    llvm::PromoteMemToReg(ready, tree);
  }
  for (const llvm::Instruction& each : llvm::instructions(function))
    if (const auto found = variableOf.find(&each); found != variableOf.end()) {
      std::vector<Touch>& touches = code.blocks[indexOf[each.getParent()]].touches;
      // Clang gives a `catch` its value at the line of the `try`.
      const int line = userLine(each);
      touchOf[&each] = static_cast<int>(touches.size());
      touches.push_back({found->second, llvm::isa<llvm::StoreInst>(each),
                         std::max(line, code.variables[found->second].line)});
    }
  numberVersions(code);
}

/// Each value is a variable with one version, of the same index.
void Reading::readValues() {
  std::map<const llvm::Value*, int> variableOf;
  for (int index = 0; index < homes.size(); ++index) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(homes[index]);
    const int line = code.variables[index].line;
    variableOf[homes[index]] = index;
    values.emplace_back(homes[index]);
    code.versions.push_back({.variable = index,
                             .block = instruction ? indexOf[instruction->getParent()] : 0,
                             .line = line});
  }
  for (const llvm::Instruction& each : llvm::instructions(function)) {
    std::vector<Touch>& touches = code.blocks[indexOf[each.getParent()]].touches;
    const auto* phi = llvm::dyn_cast<llvm::PHINode>(&each);
    for (const llvm::Use& use : each.operands())
      if (const auto read = variableOf.find(use); read == variableOf.end())
        continue;
      else if (phi)
        code.blocks[indexOf[phi->getIncomingBlock(use)]].handedOn.insert(read->second);
      else
        touches.push_back({read->second, false, userLine(each), read->second});
    if (const auto written = variableOf.find(&each); written != variableOf.end())
      touches.push_back({written->second, true, userLine(each), written->second});
  }
}

} // namespace passwalk::flow
