#pragma once

#include "engine/evaluate/evaluator.h"
#include "engine/evaluate/memory.h"
#include "engine/evaluate/route.h"
#include "engine/evaluate/routine.h"
#include "engine/evaluate/variables.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace passwalk::evaluate {

/// A call of a function whose body is in another file.
struct OutsideCall {
  const llvm::CallBase* site = nullptr;
  std::string name;
  /// The callee's symbol, or what the pointer to it points at.
  std::string target;
  bool returns = true;
  std::vector<std::string> arguments;
  /// The variables and blocks that they point to.
  std::vector<int> locals;
};

/// One run of one function. Its members are defined in several files, as the sections below say.
class Machine : public State {
public:
  /// The original runs first, and so settles what the sample holds.
  enum class Side { Original, Transformed, Edited };
  Machine(const Version& version, Sample& sample, Side side);

  /// To the end, or to the next outside call. Without `needsResults`, the observer may end the run.
  void run(bool needsResults);
  const std::optional<OutsideCall>& outsideCall() const { return outsideCall_; }
  /// To be called before the run goes on. May end the loops around the call at their next test.
  void returnFromOutside(bool cutsLoops);
  /// The innermost of the function's own that the run stands in, or null.
  const llvm::Loop* currentLoop();
  /// How those tests stood, and the lines of their loops.
  const std::vector<std::string>& cutTests() const { return cutTests_; }
  const std::set<int>& cutLines() const { return cutLines_; }

  /// Only for a version with a part.
  const Route& route() const { return *route_; }
  const std::vector<Value>& outflows() const { return outflows_; }

  const Version& version() const { return version_; }
  const std::optional<Stop>& stop() const { return stop_; }
  std::int64_t steps() const { return steps_; }
  const std::optional<UnsetRead>& unsetRead() const { return unsetRead_; }
  const std::optional<int>& overflowLine() const { return overflowLine_; }
  /// Only of an original that is compared with an edit.
  const llvm::DenseSet<const llvm::BasicBlock*>& blocksLeft() const { return blocksLeft_; }
  bool metWitness() const { return metWitness_; }
  const Value& returned() const { return returned_; }
  /// One entry for each call of `printf` and its kin: the numbers passed to it.
  const std::vector<std::string>& printed() const { return printed_; }
  /// All else that they print; for an edit, the whole text.
  const std::string& printedWords() const { return printedWords_; }
  /// Puts a small record that came back in registers into memory, so that its members have names.
  void unpackReturned(const ShapePointer& record);
  Memory& memory() { return memory_; }
  /// Gives a global its initial value, if the run never came near it.
  void touchGlobal(const std::string& name);

  Value peek(const llvm::Value& value) override;
  std::string cellAt(const Scalar& address) override;
  std::string pointerText(const Scalar& address) override;
  void nameArray(const Scalar& address, const std::string& name) override;
  std::vector<std::string> numbersAt(const Scalar& address, std::size_t most) override;
  void dismiss() override { isDismissed_ = true; }
  /// A number, or for a pointer "&a[3]".
  std::string cellText(const Scalar& value, const Shape& shape);

private:
  struct Frame {
    Routine* routine = nullptr;
    /// By slot.
    std::vector<Value> values;
    std::vector<int> locals;
    /// The latest instruction that has a place in some source file.
    const llvm::Instruction* located = nullptr;
    /// The instruction to run next, or the call that is under way.
    Step* next = nullptr;
  };
  using Arguments = llvm::SmallVector<Value, 4>;

  /// The iterations of an OpenMP loop that are still to be handed out.
  struct Chunks {
    std::int64_t next = 0;
    std::int64_t last = -1;
    std::int64_t length = 1;
  };

  struct StreamState {
    std::int64_t width = 0;
    std::int64_t precision = 6;
    char filler = ' ';
    char realLetter = 'g';
  };

  // inflow.cpp: what the function starts from
  Arguments startingArguments();
  void noteLengths(const Arguments& arguments);
  std::string nameOf(const llvm::Argument& argument) const;
  Value argumentValue(const llvm::Argument& argument);
  void markSubscripts(const llvm::LoadInst& load, Sample::Place place);
  Value loadBy(const llvm::LoadInst& instruction);
  void noteUnset(const llvm::LoadInst& load, const Scalar& address);

  // machine.cpp: control flow
  /// Only starts the call. `resume` runs it.
  void call(const llvm::Function& function, const Arguments& arguments);
  /// Until the outermost call returns, or the run pauses at a barrier or an outside call.
  void resume();
  void complete(Value&& result);
  void enter(const llvm::BasicBlock& block, const llvm::BasicBlock* from);
  void leave(const llvm::Instruction& terminator);
  /// Null if the condition has no value.
  const llvm::BasicBlock* successor(const llvm::Instruction& terminator);
  void notify(const llvm::BasicBlock& block);
  void spend(std::int64_t steps);
  /// In the user's file, or 0.
  int currentLine() const;
  /// For a new variable or block that the program does not fill.
  Memory::Fill freshFill() const;
  Value allocateLocal(const llvm::AllocaInst& local);

  // approach.cpp: the way to a part that runs alone
  bool isApproaching() const;
  Value computeOnTheWay(const llvm::Instruction& instruction);
  Value madeUp(const llvm::Instruction& instruction);
  void followRoute(const llvm::BasicBlock& block);

  // outside_calls.cpp
  /// The callee is null behind a pointer that came from outside.
  void callOutside(const llvm::CallBase& site, const llvm::Function* callee,
                   const Arguments& arguments);
  std::string nameOfCall(const llvm::Function& callee) const;
  std::string passPointer(const Scalar& pointer, OutsideCall& call);
  bool isWithinReach(int id);
  const llvm::BasicBlock* cutShort(const llvm::Instruction& terminator,
                                   const llvm::BasicBlock* natural);

  // openmp.cpp
  std::optional<Value> openMpFunction(llvm::StringRef name, const llvm::CallBase& site,
                                      const Arguments& arguments);
  std::optional<Value> forkTeam(const llvm::CallBase& site, const Arguments& arguments);
  bool takeChunk(llvm::ArrayRef<Value> addresses, unsigned width);

  // globals.cpp
  int globalObject(const llvm::GlobalValue& global);
  void initialize(Sample::Place place, const llvm::Constant& constant);

  // operations.cpp: values and instructions
  /// Stays valid until the current instruction is complete.
  const Value& valueOf(const llvm::Value& value);
  /// The same, but quicker for the instruction under way.
  const Value& operandOf(const llvm::User& user, unsigned index);
  Value constantValue(const llvm::Constant& constant);
  Value compute(const llvm::Operator& operation);
  Value computeLanes(const llvm::Operator& operation);
  Value multiplyAdd(const llvm::CallBase& site);
  Value rearrange(const llvm::Operator& operation);
  Step::Address partsOf(const llvm::GEPOperator& element) const;
  Value address(const llvm::GEPOperator& element);
  Value load(const Scalar& address, llvm::Type& type);
  void notePointer(const Scalar& holder, const Scalar& pointer);
  void store(const Scalar& address, llvm::Type& type, const Value& value);
  /// Calls `visit` with the type and the byte offset of each scalar in a value of `type`.
  void forEachScalar(llvm::Type& type, std::int64_t offset,
                     const std::function<void(llvm::Type&, std::int64_t)>& visit) const;
  void settleShape(const Scalar& address, llvm::Type& type);
  Value undefinedValue(llvm::Type& type) const;
  Scalar pointer(std::uint64_t address, llvm::Type& type) const;
  unsigned laneCount(const llvm::Type& type) const;
  unsigned widthOf(llvm::Type& type) const;
  std::int64_t bytes(llvm::TypeSize size) const;

  // library_calls.cpp
  Value callSite(const llvm::CallBase& site);
  void callOwn(const llvm::Function& callee, Arguments arguments);
  std::optional<Value> memoryFunction(llvm::StringRef name, const llvm::CallBase& site,
                                      const Arguments& arguments);
  Value allocateBlock(const llvm::CallBase& site, std::int64_t size, Memory::Fill fill);
  std::int64_t stringLength(const Scalar& address);
  std::string stringAt(const Scalar& address);
  void freeBlock(const Scalar& address);
  std::optional<Value> lanewise(llvm::StringRef name, const llvm::CallBase& site,
                                const Arguments& arguments);

  // string_functions.cpp
  std::optional<Value> stringFunction(llvm::StringRef name, const llvm::CallBase& site,
                                      const Arguments& arguments);
  int letterAt(const Scalar& address, std::uint64_t index);
  /// For `strcmp` and `memcmp`, and for `strchr` and `memchr`.
  int compareLetters(const Arguments& arguments, bool endsAtZero);
  Scalar findLetter(const Arguments& arguments);

  // node_containers.cpp
  std::optional<Value> nodeFunction(llvm::StringRef name, const llvm::CallBase& site,
                                    const Arguments& arguments);

  // printing.cpp
  void print(llvm::StringRef name, const llvm::CallBase& site, const Arguments& arguments);
  std::string formatted(const llvm::CallBase& site, const Arguments& arguments);
  /// Only for `std::cout`, and only while an edit is compared.
  std::optional<Value> streamFunction(const llvm::Function& callee, const llvm::CallBase& site,
                                      const Arguments& arguments);
  void manipulate(llvm::StringRef manipulator);

  // vector_intrinsics.cpp
  std::optional<Value> vectorIntrinsic(llvm::StringRef name, const llvm::CallBase& site,
                                       const Arguments& arguments);
  std::optional<Value> maskedAccess(const llvm::CallBase& site, const Arguments& arguments);
  Scalar laneAddress(const Value& pointers, unsigned lane, llvm::Type& type);

  // work_group.cpp
  void runWorkGroup(const Arguments& arguments);
  std::optional<Value> gpuIntrinsic(llvm::StringRef name, const llvm::CallBase& site,
                                    const Arguments& arguments);
  Value launchPacket(const llvm::CallBase& site);
  Value bufferAccess(const llvm::CallBase& site, llvm::ArrayRef<Value> arguments);
  Value atomic(const llvm::Operator& operation);

  const Version& version_;
  const llvm::DataLayout& layout_;
  Sample& sample_;
  Memory memory_;
  Side side_;
  unsigned vscale_;
  bool fuses_;
  /// Those of the work-item whose turn it is.
  std::deque<Frame> frames_;
  int item_ = 0;
  bool isPaused_ = false;
  /// At a barrier of its wave alone.
  bool waitsForWave_ = false;
  llvm::DenseMap<const llvm::Constant*, std::unique_ptr<Value>> constants_;
  std::map<const llvm::Function*, Routine> routines_;
  llvm::DenseMap<const llvm::GlobalValue*, int> globals_;
  llvm::DenseMap<const llvm::AllocaInst*, Pointee> describedLocals_;
  std::map<int, const llvm::Function*> functions_;
  std::map<int, int> blocksByLine_;
  std::vector<std::string> printed_;
  std::string printedWords_;
  StreamState stream_;
  llvm::DenseMap<const llvm::LoadInst*, std::optional<std::int64_t>> subscriptLimits_;
  Chunks chunks_;
  std::optional<Route> route_;
  std::vector<Value> outflows_;
  int madeUpCount_ = 0;
  std::optional<OutsideCall> outsideCall_;
  /// The variables and blocks that were passed to outside calls.
  std::set<int> lent_;
  std::optional<llvm::LoopInfo> loops_;
  llvm::SmallPtrSet<const llvm::Loop*, 4> cutLoops_;
  std::vector<std::string> cutTests_;
  std::set<int> cutLines_;
  std::int64_t steps_ = 0;
  std::int64_t mostSteps_;
  llvm::DenseSet<const llvm::BasicBlock*> blocksLeft_;
  bool metWitness_ = false;
  bool needsResults_ = true;
  bool isDismissed_ = false;
  Value returned_;
  std::optional<Stop> stop_;
  std::optional<UnsetRead> unsetRead_;
  std::optional<int> overflowLine_;
};

} // namespace passwalk::evaluate
