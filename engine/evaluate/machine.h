#pragma once

#include "engine/evaluate/evaluator.h"
#include "engine/evaluate/memory.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace passwalk::evaluate {

/// One run of one function. Its members are defined in several files, as the sections below say.
class Machine : public State {
public:
  Machine(const Version& version, Sample& sample);

  /// Without `needsResults`, the observer may end the run.
  void run(bool needsResults);

  const std::optional<Stop>& stop() const { return stop_; }
  std::int64_t steps() const { return steps_; }
  bool metWitness() const { return metWitness_; }
  const Value& returned() const { return returned_; }
  /// One entry for each call of `printf` and its kin: the numbers passed to it.
  const std::vector<std::string>& printed() const { return printed_; }
  Memory& memory() { return memory_; }
  /// Gives a global its initial value, if the run never came near it.
  void touchGlobal(const std::string& name);

  Value peek(const llvm::Value& value) override;
  std::string cellAt(const Scalar& address) override;
  std::vector<std::string> numbersAt(const Scalar& address, std::size_t most) override;
  void dismiss() override { isDismissed_ = true; }
  /// A number, or for a pointer "&a[3]".
  std::string cellText(const Scalar& value, const Shape& shape);

private:
  struct Frame {
    llvm::DenseMap<const llvm::Value*, Value> values;
    std::vector<int> locals;
    /// The latest instruction that has a place in some source file.
    const llvm::Instruction* located = nullptr;
    /// The instruction to run next, or the call that is under way.
    const llvm::Instruction* next = nullptr;
  };
  using Arguments = llvm::SmallVector<Value, 4>;

  // machine.cpp: control flow
  std::string nameOf(const llvm::Argument& argument) const;
  Value argumentValue(const llvm::Argument& argument);
  /// Only starts the call. `resume` runs it.
  void call(const llvm::Function& function, const Arguments& arguments);
  /// Until the outermost call returns, or a barrier is met.
  void resume();
  void complete(Value result);
  void enter(const llvm::BasicBlock& block, const llvm::BasicBlock* from);
  void leave(const llvm::Instruction& terminator);
  const llvm::BasicBlock* successor(const llvm::Instruction& terminator);
  void spend(std::int64_t steps);
  Value allocateLocal(const llvm::AllocaInst& local);

  // globals.cpp
  int globalObject(const llvm::GlobalValue& global);
  void initialize(Sample::Place place, const llvm::Constant& constant);

  // operations.cpp: values and instructions
  Value valueOf(const llvm::Value& value);
  Value constantValue(const llvm::Constant& constant);
  Value compute(const llvm::Operator& operation);
  Value computeLanes(const llvm::Operator& operation);
  Value rearrange(const llvm::Operator& operation);
  Value address(const llvm::GEPOperator& element);
  Value load(const Scalar& address, llvm::Type& type);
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
  void freeBlock(const Scalar& address);
  void print(const llvm::CallBase& site, const Arguments& arguments);
  std::optional<Value> lanewise(llvm::StringRef name, const llvm::CallBase& site,
                                const Arguments& arguments);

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
  unsigned vscale_;
  /// Those of the work-item whose turn it is.
  std::deque<Frame> frames_;
  int item_ = 0;
  bool isAtBarrier_ = false;
  llvm::DenseMap<const llvm::Constant*, Value> constants_;
  llvm::DenseMap<const llvm::GlobalValue*, int> globals_;
  std::map<int, const llvm::Function*> functions_;
  std::map<int, int> blocksByLine_;
  std::vector<std::string> printed_;
  std::int64_t steps_ = 0;
  bool metWitness_ = false;
  bool needsResults_ = true;
  bool isDismissed_ = false;
  Value returned_;
  std::optional<Stop> stop_;
};

} // namespace passwalk::evaluate
