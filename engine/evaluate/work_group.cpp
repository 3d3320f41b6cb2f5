// What an AMD GPU gives a kernel: work-items, their ids, barriers, buffers and atomics.

#include "engine/evaluate/arithmetic.h"
#include "engine/evaluate/machine.h"
#include "engine/trace/words.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace passwalk::evaluate {
namespace {

/// Where a packet has the numbers of the x axis, in bytes. Those of y and z follow.
struct PacketLayout {
  int groupSize;
  int gridSize;
  bool countsGroups;
};
constexpr PacketLayout dispatchPacket{.groupSize = 4, .gridSize = 12, .countsGroups = false};
constexpr PacketLayout hiddenArguments{.groupSize = 12, .gridSize = 0, .countsGroups = true};
constexpr int waveSize = 64;
constexpr int packetBytes = 256;
constexpr int mostSharedBytes = 64 * 1024;

/// A buffer descriptor has an address in its low half, and a length in bytes above that.
constexpr unsigned descriptorHalf = 64;

int groupId(const WorkGroup& group, int axis) {
  return group.size[axis] > 1 ? group.id : 0;
}

int itemId(const WorkGroup& group, int item, int axis) {
  for (int before = 0; before < axis; ++before)
    item /= group.size[before];
  return item % group.size[axis];
}

Scalar updated(const llvm::AtomicRMWInst& update, const Scalar& old, const Scalar& operand) {
  using Update = llvm::AtomicRMWInst;
  using llvm::Instruction;
  static const std::map<Update::BinOp, unsigned> opcodes{
      {Update::Add, Instruction::Add},  {Update::Sub, Instruction::Sub},
      {Update::And, Instruction::And},  {Update::Or, Instruction::Or},
      {Update::Xor, Instruction::Xor},  {Update::FAdd, Instruction::FAdd},
      {Update::FSub, Instruction::FSub}};
  if (update.getOperation() == Update::Xchg)
    return operand;
  if (const auto opcode = opcodes.find(update.getOperation()); opcode != opcodes.end())
    return binary(opcode->second, old, operand, *update.getType());
  const std::string name = Update::getOperationName(update.getOperation()).str();
  if (const auto result = laneFunction(name == "min" || name == "max" ? "s" + name : name,
                                       {old, operand}, *update.getType(), old.bits.getBitWidth()))
    return *result;
  unsupported("an atomic " + code(name));
}

} // namespace

void Machine::runWorkGroup(const Arguments& arguments) {
  const WorkGroup& group = sample_.conditions().group;
  for (const llvm::Argument& argument : version_.function.args())
    if (argument.getType()->isPointerTy() &&
        argument.getType()->getPointerAddressSpace() == llvm::AMDGPUAS::LOCAL_ADDRESS)
      if (const Sample::Place place =
              sample_.placeOf(arguments[argument.getArgNo()].front().bits.getZExtValue());
          place.object >= 0)
        memory_.createIfWrittenFirst(place.object, mostSharedBytes);
  std::vector<std::deque<Frame>> waiting(group.count());
  std::vector<bool> isStarted(group.count());
  // Whether it stopped at a barrier of its wave.
  const auto advance = [&](int turn) {
    item_ = group.isReversed ? group.count() - 1 - turn : turn;
    memory_.switchTo(item_);
    frames_.swap(waiting[item_]);
    if (!isStarted[item_])
      call(version_.function, arguments);
    isStarted[item_] = true;
    resume();
    frames_.swap(waiting[item_]);
    return std::exchange(waitsForWave_, false);
  };
  const auto waveOf = [&](int turn) {
    return (group.isReversed ? group.count() - 1 - turn : turn) / waveSize;
  };
  do {
    for (int turn = 0; turn < group.count();) {
      std::vector<int> running;
      for (const int wave = waveOf(turn); turn < group.count() && waveOf(turn) == wave; ++turn)
        running.push_back(turn);
      while (!running.empty())
        std::erase_if(running, std::not_fn(advance));
    }
  } while (!std::ranges::all_of(waiting, [](const auto& frames) { return frames.empty(); }));
}

Value Machine::launchPacket(const llvm::CallBase& site) {
  const bool isDispatch = site.getIntrinsicID() == llvm::Intrinsic::amdgcn_dispatch_ptr;
  const PacketLayout& layout = isDispatch ? dispatchPacket : hiddenArguments;
  const std::string name = isDispatch ? "the dispatch packet" : "the hidden arguments";
  const int id = sample_.add(name, {name});
  const WorkGroup& group = sample_.conditions().group;
  memory_.create(id, packetBytes, Memory::Fill::Zeros);
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t groups = groupId(group, axis) + 1;
    memory_.preset({id, layout.groupSize + 2 * axis}, integer(16, group.size[axis]).bits);
    memory_.preset({id, layout.gridSize + 4 * axis},
                   integer(32, layout.countsGroups ? groups : groups * group.size[axis]).bits);
  }
  return {pointer(sample_.addressOf(id), *site.getType())};
}

Value Machine::bufferAccess(const llvm::CallBase& site, llvm::ArrayRef<Value> arguments) {
  const bool stores = site.getType()->isVoidTy();
  llvm::Type& type = stores ? *site.getArgOperand(0)->getType() : *site.getType();
  const llvm::ArrayRef<Value> place = arguments.drop_front(stores ? 1 : 0);
  const auto& [descriptor, defined, known] = place[0].front();
  const std::uint64_t offset = place[1].front().bits.getZExtValue();
  // The hardware reads zeros past a buffer's end, and drops what is written there.
  if (offset >= descriptor.extractBitsAsZExtValue(descriptorHalf, descriptorHalf))
    return stores ? Value() : valueOf(*llvm::Constant::getNullValue(&type));
  const Scalar address{descriptor.trunc(descriptorHalf) + offset +
                           place[2].front().bits.getZExtValue(),
                       defined && place[1].front().defined};
  if (!stores)
    return load(address, type);
  store(address, type, arguments[0]);
  return {};
}

std::optional<Value> Machine::gpuIntrinsic(llvm::StringRef name, const llvm::CallBase& site,
                                           const Arguments& arguments) {
  if (!site.getCalledFunction() || !site.getCalledFunction()->isIntrinsic() ||
      !name.consume_front("amdgcn."))
    return std::nullopt;
  const WorkGroup& group = sample_.conditions().group;
  if (name.starts_with("workitem.id."))
    return Value{integer(32, itemId(group, item_, name.back() - 'x'))};
  if (name.starts_with("workgroup.id."))
    return Value{integer(32, groupId(group, name.back() - 'x'))};
  if (name == "s.barrier" || name == "wave.barrier" || name == "s.barrier.wait") {
    isPaused_ = true;
    waitsForWave_ = name == "wave.barrier";
    return Value();
  }
  if (name == "s.barrier.signal" || name == "s.waitcnt" || name.starts_with("sched."))
    return Value();
  if (name == "dispatch.ptr" || name == "implicitarg.ptr")
    return launchPacket(site);
  if (name == "make.buffer.rsrc" && widthOf(*site.getType()) == 2 * descriptorHalf)
    return Value{{arguments[2]
                      .front()
                      .bits.zextOrTrunc(descriptorHalf)
                      .concat(arguments[0].front().bits.zextOrTrunc(descriptorHalf))}};
  if (name == "raw.ptr.buffer.load" || name == "raw.ptr.buffer.store")
    return bufferAccess(site, arguments);
  return std::nullopt;
}

Value Machine::atomic(const llvm::Operator& operation) {
  const auto operand = [&](unsigned index) { return valueOf(*operation.getOperand(index)); };
  llvm::Type& type = *operation.getOperand(1)->getType();
  const Scalar address = operand(0).front();
  Value old = load(address, type);
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&operation)) {
    Value lanes = operand(1);
    for (auto [lane, before] : llvm::zip(lanes, old))
      lane = updated(*update, before, lane);
    store(address, type, lanes);
    return old;
  }
  const bool matches = old.front().bits == operand(1).front().bits;
  if (matches)
    store(address, type, operand(2));
  old.push_back({llvm::APInt(1, matches), old.front().defined});
  return old;
}

} // namespace passwalk::evaluate
