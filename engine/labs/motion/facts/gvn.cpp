// Runs the real GVN on a copy, and then fills one of its own value tables in the same order.

#include "engine/frontend/lines.h"
#include "engine/labs/motion/facts/finders.h"
#include "engine/passes/ir_text.h"
#include "engine/source/bare_name.h"
#include "engine/trace/say.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/MemoryDependenceAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <deque>

namespace passwalk::motion {
namespace {

using llvm::Instruction;
using llvm::isa;
using llvm::Value;
using Fate = Numbered::Fate;

/// What GVN put in the place of one instruction. All values are those of the original function.
struct Replacement {
  struct Way {
    Path path;
    Value* value = nullptr;
  };
  /// Null for a value of GVN's own making.
  Value* value = nullptr;
  /// If that is a phi, or a load on another path.
  std::vector<Way> ways;
  /// Nothing, since its last use went.
  bool isUnused = false;
};

class CopyRun {
public:
  explicit CopyRun(Loaded& loaded) {
    llvm::ValueToValueMapTy copies;
    llvm::Function* copy = llvm::CloneFunction(&loaded.function, copies);
    for (llvm::Argument& parameter : loaded.function.args())
      originals_[copies[&parameter]] = &parameter;
    for (Instruction& instruction : llvm::instructions(loaded.function)) {
      originals_[copies[&instruction]] = &instruction;
      spies_.emplace_back(*this, copies[&instruction]);
    }
    loaded.pipeline.run(*copy, loaded.gvn);
    spies_.clear();
    loaded.pipeline.forget(*copy);
    copy->takeName(&loaded.function);
    after = functionText(*copy);
    loaded.function.takeName(copy);
    copy->eraseFromParent();
  }

  std::map<const Value*, Replacement> replacements;
  std::string after;

private:
  class Spy final : public llvm::CallbackVH {
  public:
    Spy(CopyRun& run, Value* copy) : CallbackVH(copy), run_(&run) {}
    void allUsesReplacedWith(Value* other) override { run_->note(*getValPtr(), *other); }
    void deleted() override {
      run_->replacements.emplace(run_->originalOf(*getValPtr()), Replacement{.isUnused = true});
      run_->originals_.erase(getValPtr());
      setValPtr(nullptr);
    }

  private:
    CopyRun* run_;
  };

  Value* originalOf(Value& copy) const {
    return isa<llvm::Constant>(copy) ? &copy : originals_.lookup(&copy);
  }

  /// A block that only splits an edge has no line of its own.
  int lastLineOf(llvm::BasicBlock& block) const {
    for (Instruction& instruction : llvm::reverse(block))
      if (!instruction.isTerminator() && originalOf(instruction) && userLine(instruction) > 0)
        return userLine(instruction);
    return 0;
  }

  void note(Value& gone, Value& heir) {
    Replacement replacement{originalOf(heir)};
    // What GVN made for one instruction stands for that one from then on.
    if (!replacement.value && isa<llvm::PHINode>(heir))
      if (const auto [first, isNew] = firstServed_.insert({&heir, originalOf(gone)}); !isNew)
        replacement.value = first->second;
    auto* made = replacement.value ? nullptr : llvm::dyn_cast<Instruction>(&heir);
    const unsigned opcode = llvm::cast<Instruction>(gone).getOpcode();
    if (auto* phi = llvm::dyn_cast_or_null<llvm::PHINode>(made)) {
      const llvm::DominatorTree dominators(*phi->getFunction());
      for (const auto [block, value] : llvm::zip(phi->blocks(), phi->incoming_values())) {
        // A path that GVN has found to be dead brings no value.
        if (isa<llvm::PoisonValue>(value))
          continue;
        const auto* computed = llvm::dyn_cast<Instruction>(value.get());
        const bool isNew = computed && !originalOf(*value) && computed->getOpcode() == opcode;
        replacement.ways.push_back(
            {{lastLineOf(*block), dominators.dominates(phi->getParent(), block), isNew},
             value == &gone ? nullptr : originalOf(*value)});
      }
    } else if (made && made->getOpcode() == opcode && opcode == Instruction::Load) {
      replacement.ways.push_back({{.isNew = true}});
    }
    replacements.emplace(originalOf(gone), std::move(replacement));
  }

  llvm::DenseMap<Value*, Value*> originals_;
  llvm::ValueMap<Value*, Value*> firstServed_;
  std::deque<Spy> spies_;
};

class Numbering {
public:
  Numbering(Loaded& loaded, const CopyRun& run)
      : loaded_(loaded), describer_(loaded.describer), run_(run),
        memory_(loaded.get<llvm::MemoryDependenceAnalysis>()),
        dominators_(loaded.get<llvm::DominatorTreeAnalysis>()) {
    table_.setAliasAnalysis(&loaded.get<llvm::AAManager>());
    table_.setMemDep(&memory_);
    table_.setDomTree(&dominators_);
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&loaded.function))
      for (Instruction& instruction : *block)
        visit(instruction);
  }

  GvnFacts facts;

private:
  void visit(Instruction& instruction) {
    const auto found = run_.replacements.find(&instruction);
    const Replacement* replacement = found == run_.replacements.end() ? nullptr : &found->second;
    Value* heir = replacement ? replacement->value : nullptr;
    if (!instruction.getType()->isVoidTy()) {
      const bool isLookedUp = heir && table_.exists(heir) && !isa<llvm::LoadInst>(instruction) &&
                              table_.lookup(heir) == table_.lookupOrAdd(&instruction);
      if (heir && !isLookedUp) {
        table_.erase(&instruction);
        table_.add(&instruction, table_.lookupOrAdd(heir));
      }
      table_.lookupOrAdd(&instruction);
      if (!isa<llvm::PHINode, llvm::AllocaInst>(instruction))
        addRow(instruction, replacement, isLookedUp);
    }
    if (Value* pointer = llvm::getLoadStorePointerOperand(&instruction))
      accesses_[table_.lookupOrAdd(pointer)].push_back(&instruction);
  }

  void addRow(Instruction& instruction, const Replacement* replacement, bool isLookedUp) {
    Numbered row{describer_.work(instruction)};
    if (row.work.isMinor || row.work.isBookkeeping ||
        (row.work.kind == Work::Kind::Address && !describer_.usesIrNames()) ||
        (instruction.use_empty() && !replacement))
      return;
    if (!instruction.mayReadOrWriteMemory() || isLookedUp)
      addKey(row, instruction);
    if (replacement)
      addFate(row, instruction, *replacement, isLookedUp);
    else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      noteReload(*load, row.work);
    enter(std::move(row), instruction);
  }

  int enter(Numbered row, Value& value) {
    const int index = static_cast<int>(facts.rows.size());
    const auto [first, isNew] = firstRows_.emplace(numberOf(value), index);
    row.number = isNew ? static_cast<int>(firstRows_.size()) : facts.rows[first->second].number;
    row.twin = isNew ? -1 : first->second;
    facts.rows.push_back(std::move(row));
    return index;
  }

  /// In source, a conversion has no row, and goes by what it converts.
  std::uint32_t numberOf(Value& value) {
    auto* cast = describer_.usesIrNames() ? nullptr : llvm::dyn_cast<llvm::CastInst>(&value);
    return cast ? numberOf(*cast->getOperand(0)) : table_.lookupOrAdd(&value);
  }

  void addKey(Numbered& row, Instruction& instruction) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    std::vector<std::string> parts;
    for (const llvm::Use& operand : call ? call->args() : instruction.operands()) {
      if (isa<llvm::Constant, llvm::MetadataAsValue>(operand)) {
        parts.push_back(describer_.value(*operand));
        continue;
      }
      const auto known = firstRows_.find(numberOf(*operand));
      row.operands.push_back(
          known != firstRows_.end()
              ? known->second
              : enter({{.text = describer_.value(*operand)}, Fate::Input}, *operand));
      parts.push_back(say("#{}", facts.rows[row.operands.back()].number));
    }
    if (!instruction.isBinaryOp() && !isa<llvm::CmpInst>(instruction)) {
      row.key = call && call->getIntrinsicID() == llvm::Intrinsic::fmuladd
                    ? fillIn("{} * {} + {}", parts)
                    : say("{}({})", source::operationName(instruction), join(parts, ", "));
      return;
    }
    // GVN sorts the operands where their order makes no difference, and turns `b < a` round.
    std::string symbol = source::symbolOf(instruction);
    if ((instruction.isCommutative() || isa<llvm::CmpInst>(instruction)) &&
        row.operands.size() == 2 && row.operands[0] > row.operands[1]) {
      std::swap(parts[0], parts[1]);
      if (symbol[0] == '<' || symbol[0] == '>')
        symbol[0] = symbol[0] == '<' ? '>' : '<';
    }
    row.key = say("{} {} {}", parts[0], symbol, parts[1]);
  }

  /// The earlier load or store of the same address from which `value` comes.
  std::optional<Work> sourceOf(Instruction& instruction, Value& value) {
    Instruction* nearest = nullptr;
    bool isPast = false;
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      for (llvm::Instruction& other : llvm::instructions(loaded_.function)) {
        isPast |= &other == load;
        if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&other);
            store && !(isPast && nearest) && standsFor(*store->getValueOperand(), value) &&
            isSameAddress(*store->getPointerOperand(), *load->getPointerOperand()))
          nearest = store;
      }
    if (nearest)
      return describer_.work(*nearest);
    auto* computed = llvm::dyn_cast<Instruction>(&value);
    if (computed && computed->getOpcode() == instruction.getOpcode())
      return describer_.work(*computed);
    return std::nullopt;
  }

  bool standsFor(const Value& stored, const Value& value) const {
    const auto found = run_.replacements.find(&stored);
    return &stored == &value || (found != run_.replacements.end() && found->second.value == &value);
  }

  bool isSameAddress(Value& one, Value& other) {
    return (table_.exists(&one) && table_.lookup(&one) == table_.lookupOrAdd(&other)) ||
           loaded_.get<llvm::AAManager>().isMustAlias(&one, &other);
  }

  void addFate(Numbered& row, Instruction& instruction, const Replacement& replacement,
               bool isLookedUp) {
    for (auto [path, value] : replacement.ways) {
      path.value = value ? describer_.value(*value) : "";
      path.source = value ? sourceOf(instruction, *value) : std::nullopt;
      row.paths.push_back(std::move(path));
    }
    if (!row.paths.empty()) {
      row.fate = llvm::any_of(row.paths, [](const Path& path) { return path.isNew; })
                     ? Fate::Partial
                     : Fate::Merged;
      return;
    }
    row.fate = replacement.isUnused ? Fate::Unused : Fate::Simplified;
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    row.isFolded = call && call->use_empty() && !call->arg_empty() &&
                   llvm::all_of(call->args(),
                                [](const llvm::Use& each) {
                                  return isa<llvm::ConstantFP, llvm::ConstantInt>(each);
                                }) &&
                   call->getType()->isFloatingPointTy() && call->getCalledFunction() &&
                   llvm::canConstantFoldCallTo(call, call->getCalledFunction());
    if (!replacement.value)
      return;
    row.replacement = describer_.value(*replacement.value);
    row.source = sourceOf(instruction, *replacement.value);
    if (row.source && (isLookedUp || isa<llvm::LoadInst>(instruction)))
      row.fate = row.source->kind == Work::Kind::Store ? Fate::Forwarded : Fate::Reused;
  }

  /// A load that stays, though the same address was loaded or stored on every way to it.
  void noteReload(llvm::LoadInst& load, const Work& work) {
    const auto same = llvm::reverse(accesses_[table_.lookupOrAdd(load.getPointerOperand())]);
    const auto earlier = llvm::find_if(
        same, [&](const Instruction* each) { return dominators_.dominates(each, &load); });
    if (earlier == same.end() || !load.isSimple())
      return;
    llvm::SmallVector<llvm::NonLocalDepResult> found;
    if (const llvm::MemDepResult local = memory_.getDependency(&load); local.isNonLocal())
      memory_.getNonLocalPointerDependency(&load, found);
    else
      found.emplace_back(load.getParent(), local, nullptr);
    Kept kept{.work = work, .earlier = describer_.work(**earlier), .causes = {Cause::Overwritten}};
    for (const llvm::NonLocalDepResult& each : found)
      if (Instruction* writer = each.getResult().isClobber() ? each.getResult().getInst() : nullptr;
          writer && writer->mayWriteToMemory() && dominators_.dominates(*earlier, writer))
        kept.conditions.writers.push_back(describer_.work(*writer));
    llvm::stable_sort(kept.conditions.writers,
                      [](auto& one, auto& other) { return one.line < other.line; });
    if (!kept.conditions.writers.empty())
      facts.kept.push_back(std::move(kept));
  }

  Loaded& loaded_;
  const Describer& describer_;
  const CopyRun& run_;
  llvm::MemoryDependenceResults& memory_;
  llvm::DominatorTree& dominators_;
  llvm::GVNPass::ValueTable table_;
  /// By LLVM's own numbers: the first row, and the accesses to an address.
  std::map<std::uint32_t, int> firstRows_;
  std::map<std::uint32_t, std::vector<Instruction*>> accesses_;
};

} // namespace

GvnFacts runGvn(Loaded& loaded) {
  if (loaded.gvn.empty())
    return {};
  const CopyRun run(loaded);
  GvnFacts facts = std::move(Numbering(loaded, run).facts);
  facts.after = run.after;
  loaded.pipeline.forget(loaded.function);
  return facts;
}

} // namespace passwalk::motion
