#pragma once

#include "engine/evaluate/evaluator.h"
#include "engine/evaluate/memory.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace passwalk::evaluate {

/// One run of one function. Its members are defined in four files, as the sections below say.
class Machine : public State {
public:
  Machine(const Version& version, Sample& sample);

  /// Without `needsResults`, the observer may end the run.
  void run(bool needsResults);

  const std::optional<Stop>& stop() const { return stop_; }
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
  };
  using Arguments = llvm::SmallVector<Value, 4>;

  // machine.cpp: control flow
  Value argumentValue(const llvm::Argument& argument);
  Value call(const llvm::Function& function, const Arguments& arguments);
  void enter(const llvm::BasicBlock& block, const llvm::BasicBlock* from);
  const llvm::BasicBlock* successor(const llvm::Instruction& terminator);
  void spend(std::int64_t steps);
  Value allocateLocal(const llvm::AllocaInst& local);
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
  Value callOwn(const llvm::Function& callee, Arguments arguments);
  std::optional<Value> memoryFunction(llvm::StringRef name, const llvm::CallBase& site,
                                      const Arguments& arguments);
  Value allocateBlock(const llvm::CallBase& site, std::int64_t size, Memory::Fill fill);
  void freeBlock(const Scalar& address);
  void print(const llvm::CallBase& site, const Arguments& arguments);
  std::optional<Value> lanewise(llvm::StringRef name, const llvm::CallBase& site,
                                const Arguments& arguments);

  // vector_intrinsics.cpp
  std::optional<Value> vectorIntrinsic(llvm::StringRef name, const llvm::CallBase& site,
                                       const Arguments& arguments);
  std::optional<Value> maskedAccess(const llvm::CallBase& site, const Arguments& arguments);
  Scalar laneAddress(const Value& pointers, unsigned lane, llvm::Type& type);

  const Version& version_;
  const llvm::DataLayout& layout_;
  Sample& sample_;
  Memory memory_;
  unsigned vscale_;
  std::deque<Frame> frames_;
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
