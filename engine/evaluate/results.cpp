#include "engine/evaluate/results.h"

#include "engine/evaluate/containers.h"
#include "engine/trace/say.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace passwalk::evaluate {
namespace {

using Verdict = Agreement::Verdict;

/// Of a record or a bit field that is set in part, only those bits count.
void keepKnownBits(Scalar& original, Scalar& transformed) {
  if (original.defined || original.known == 0 ||
      original.bits.getBitWidth() != transformed.bits.getBitWidth())
    return;
  const std::uint64_t mask = original.known;
  transformed = {transformed.bits & mask, (knownBits(transformed) & mask) == mask};
  original = {original.bits & mask};
}

/// The type of the scalar at `index`. Null if there are fewer, and `index` then counts on from
/// here.
const llvm::Type* scalarTypeAt(const llvm::Type& type, std::size_t& index) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(&type);
  if (!type.isAggregateType()) {
    const std::size_t lanes = vector ? vector->getNumElements() : 1;
    const bool isHere = index < lanes || type.isScalableTy();
    index -= isHere ? index : lanes;
    return isHere ? &type : nullptr;
  }
  const std::size_t count =
      type.isArrayTy() ? type.getArrayNumElements() : type.getStructNumElements();
  for (std::size_t member = 0; member < count; ++member)
    if (const llvm::Type* found =
            scalarTypeAt(*type.getContainedType(type.isArrayTy() ? 0 : member), index))
      return found;
  return nullptr;
}

std::string valueText(Machine& machine, const Value& value, const llvm::Type& type,
                      bool isUnsigned) {
  std::vector<std::string> parts;
  for (const Scalar& scalar : value) {
    std::size_t index = parts.size();
    const llvm::Type* member = scalarTypeAt(type, index);
    const llvm::Type& own = member ? *member : type;
    parts.push_back(own.isPointerTy() ? machine.cellText(scalar, {.kind = Shape::Kind::Pointer})
                                      : numberText(scalar, own, !isUnsigned));
  }
  return join(parts, ", ");
}

ShapePointer returnedShape(const llvm::Function& function) {
  const llvm::DISubprogram* subprogram = function.getSubprogram();
  if (!subprogram || !subprogram->getType() || subprogram->getType()->getTypeArray().size() == 0)
    return nullptr;
  return shapeOf(subprogram->getType()->getTypeArray()[0]);
}

bool returnsUnsigned(const llvm::Function& function) {
  const ShapePointer shape = returnedShape(function);
  return shape && shape->kind == Shape::Kind::Unsigned;
}

Cell compareValues(std::string name, Machine& machine, Value original, Value transformed,
                   const llvm::Type& type, bool isUnsigned) {
  for (auto [before, after] : llvm::zip(original, transformed)) {
    keepKnownBits(before, after);
    after.defined &= before.defined;
  }
  return cellOf(std::move(name), valueText(machine, original, type, isUnsigned),
                transformed.empty() ? "undefined"
                                    : valueText(machine, transformed, type, isUnsigned));
}

void record(Written& written, Cell cell) {
  ++written.count;
  written.differing += cell.differs;
  if (written.cells.size() < mostCellsListed)
    written.cells.push_back(std::move(cell));
  else if (cell.differs && written.differing == 1)
    written.cells.back() = std::move(cell);
}

std::string leafName(const Sample& sample, int id, const Leaf& leaf) {
  const std::string name = sample.cellName({id, leaf.offset});
  return leaf.looseByte < 0 || name.starts_with("‹") ? name
                                                     : say("‹byte {} of {}›", leaf.looseByte, name);
}

/// Compares the memory of two runs, object by object.
class MemoryComparison {
public:
  MemoryComparison(Sample& sample, Machine& original, Machine& transformed)
      : sample_(sample), original_(original), transformed_(transformed) {}

  /// It was compared as the elements of a container.
  bool isDone(int id) const { return storage_.contains(id); }

  Written compareObject(int id) {
    const Object& object = sample_.object(id);
    std::vector<std::int64_t> offsets;
    std::ranges::set_union(original_.memory().writtenLeaves(id),
                           transformed_.memory().writtenLeaves(id), std::back_inserter(offsets));
    if (!offsets.empty() && object.origin == Object::Origin::Global) {
      original_.touchGlobal(object.name);
      transformed_.touchGlobal(object.name);
    }
    Written written{object.label};
    const bool isEdit = sample_.comparesEdit();
    std::int64_t next = 0;
    for (const std::int64_t offset : offsets) {
      if (offset < next)
        continue;
      if (const auto container = isEdit ? containerAt(*object.shape, offset) : std::nullopt) {
        const Sample::Place start{id, container->offset};
        if (compareElements(written, *container, start, start, sample_.cellName(start))) {
          next = container->offset + container->bytes;
          continue;
        }
      }
      const Leaf leaf = leafAt(*object.shape, offset);
      if (!isEdit || !leaf.isPadding)
        compareLeaf(written, *leaf.shape, {id, offset}, {id, offset},
                    [&] { return leafName(sample_, id, leaf); });
    }
    return written;
  }

private:
  void compareLeaf(Written& written, const Shape& shape, Sample::Place first, Sample::Place second,
                   llvm::function_ref<std::string()> name) {
    Scalar before = original_.memory().read(first, sample_.widthOf(shape));
    Scalar after = transformed_.memory().read(second, sample_.widthOf(shape));
    keepKnownBits(before, after);
    if (written.count >= mostCellsListed && after.defined && before.bits == after.bits)
      ++written.count;
    else
      record(written, cellOf(name(), original_.cellText(before, shape),
                             transformed_.cellText(after, shape)));
  }

  void compareBits(Written& written, const Elements& before, const Elements& after,
                   const std::string& name) {
    for (std::int64_t index = 0; index < std::min(before.count, after.count); ++index) {
      const auto text = [&](Machine& machine, Sample::Place first) {
        const Scalar byte = machine.memory().read({first.object, first.offset + index / 8}, 8);
        return (knownBits(byte) >> index % 8 & 1) == 0 ? "undefined"
               : byte.bits[index % 8]                  ? "true"
                                                       : "false";
      };
      record(written, cellOf(say("{}[{}]", name, index), text(original_, before.first),
                             text(transformed_, after.first)));
    }
  }

  /// False if either run has no sound container there.
  bool compareElements(Written& written, const Container& container, Sample::Place first,
                       Sample::Place second, const std::string& name) {
    const auto before = elementsOf(container, first, sample_, original_.memory());
    const auto after = elementsOf(container, second, sample_, transformed_.memory());
    if (!before || !after)
      return false;
    // A short string lies inside its own words.
    if (before->first.object != first.object)
      storage_.insert(before->first.object);
    if (const int id = after->first.object;
        id >= 0 && id != second.object &&
        (sample_.object(id).owner >= 0 ||
         (sample_.object(id).origin == Object::Origin::Heap && !original_.memory().isCreated(id))))
      storage_.insert(id);
    record(written, cellOf(name + ".size()", asText(before->count), asText(after->count)));
    if (container.isBits) {
      compareBits(written, *before, *after, name);
      return true;
    }
    const Shape& element = *container.element;
    const std::int64_t bytes = std::min(before->count, after->count) * element.bytes;
    for (std::int64_t offset = 0; offset < bytes;) {
      const Sample::Place one{before->first.object, before->first.offset + offset};
      const Sample::Place other{after->first.object, after->first.offset + offset};
      const auto nameHere = [&] {
        std::string path = say("{}[{}]", name, offset / element.bytes);
        leafAt(element, offset, &path);
        return path;
      };
      if (const std::optional<Container> inner = containerAt(element, offset);
          inner && inner->offset == offset &&
          compareElements(written, *inner, one, other, nameHere())) {
        offset += inner->bytes;
        continue;
      }
      const Leaf leaf = leafAt(element, offset);
      if (!leaf.isPadding)
        compareLeaf(written, *leaf.shape, one, other, nameHere);
      offset = leaf.offset + leaf.shape->bytes;
    }
    return true;
  }

  Sample& sample_;
  Machine& original_;
  Machine& transformed_;
  std::set<int> storage_;
};

Written comparePrinted(const Machine& original, const Machine& transformed, bool isEdit) {
  Written written{"printed"};
  const bool goesByText = isEdit && original.printedWords().find("undefined") == std::string::npos;
  for (const auto [before, after] : llvm::zip_longest(original.printed(), transformed.printed()))
    if (!goesByText)
      record(written, cellOf(say("{} output", ordinal(written.count + 1)),
                             before.value_or("nothing"), after.value_or("nothing")));
  const std::string& before = original.printedWords();
  const std::string& after = transformed.printedWords();
  if (before != after && (goesByText || !isEdit)) {
    constexpr std::size_t context = 8;
    const std::size_t first = std::ranges::mismatch(before, after).in1 - before.begin();
    const std::size_t line = std::max(first == 0 ? 0 : before.rfind('\n', first - 1) + 1,
                                      first - std::min(first, context));
    record(written, {"printed text", literalText(before.substr(line)),
                     literalText(after.substr(line)), true});
  }
  return written;
}

Written compareOutflows(Machine& original, Machine& transformed) {
  Written written{"handed on to the code that follows"};
  if (!original.version().part)
    return written;
  if (original.route().exit() != transformed.route().exit())
    record(written, cellOf("exit taken", "the " + ordinal(original.route().exit() + 1),
                           "the " + ordinal(transformed.route().exit() + 1)));
  for (const auto [outflow, before, after] :
       llvm::zip(original.version().part->outflows, original.outflows(), transformed.outflows()))
    if (!before.empty())
      record(written, compareValues(outflow.name, original, before, after,
                                    *outflow.value()->getType(), outflow.isUnsigned));
  return written;
}

std::optional<Cell> firstDifference(const Agreement& agreement) {
  if (agreement.returned && agreement.returned->differs)
    return agreement.returned;
  for (const Written& written : agreement.written)
    if (const auto cell = std::ranges::find_if(written.cells, &Cell::differs);
        cell != written.cells.end())
      return *cell;
  return std::nullopt;
}

} // namespace

Cell cellOf(std::string name, std::string original, std::string transformed) {
  // Texts tell all numbers apart, and NaNs not at all, which is the equality that is wanted.
  const bool differs = original != transformed && original != "undefined";
  return {std::move(name), std::move(original), std::move(transformed), differs};
}

std::string returnedText(Machine& machine) {
  const llvm::Function& function = machine.version().function;
  // A small struct comes back packed into registers, whose bits would tell nothing.
  if (const ShapePointer shape = returnedShape(function);
      shape && shape->kind == Shape::Kind::Record)
    return "";
  return valueText(machine, machine.returned(), *function.getReturnType(),
                   returnsUnsigned(function));
}

bool isResult(Sample& sample, int id, Machine& original, Machine& transformed) {
  const Object& object = sample.object(id);
  const Conditions& conditions = sample.conditions();
  const bool isInBoth = original.memory().isCreated(id) && transformed.memory().isCreated(id);
  const bool isInSight =
      isInBoth && (object.isExposed || (object.isPointedTo && original.outsideCall()));
  if (object.origin == Object::Origin::Stack)
    return isInSight;
  for (int owner = object.owner; owner >= 0; owner = sample.object(owner).owner)
    if (conditions.scratchParameters.contains(sample.object(owner).name))
      return false;
  const std::set<std::string>& scratch = object.origin == Object::Origin::Global
                                             ? conditions.scratchGlobals
                                             : conditions.scratchParameters;
  if (scratch.contains(object.name) || !original.memory().isAlive(id))
    return false;
  return object.origin != Object::Origin::Heap || isInSight ||
         conditions.heapIsResult.value_or(isInBoth);
}

Agreement compareResults(Sample& sample, Machine& original, Machine& transformed,
                         std::vector<Written> more) {
  Agreement agreement{.written = std::move(more)};
  if (const ShapePointer shape = returnedShape(original.version().function);
      sample.comparesEdit() && shape && shape->kind == Shape::Kind::Record &&
      !original.returned().empty() && !transformed.returned().empty()) {
    original.unpackReturned(shape);
    transformed.unpackReturned(shape);
  }
  agreement.written.push_back(compareOutflows(original, transformed));
  MemoryComparison memory(sample, original, transformed);
  for (int id = 0; id < sample.objectCount(); ++id)
    if (!memory.isDone(id) && isResult(sample, id, original, transformed))
      agreement.written.push_back(memory.compareObject(id));
  if (!original.outsideCall() || !original.outsideCall()->returns)
    agreement.written.push_back(comparePrinted(original, transformed, sample.comparesEdit()));
  std::erase_if(agreement.written, [](const Written& written) { return written.count == 0; });
  if (const llvm::Function& function = original.version().function; !original.returned().empty())
    agreement.returned =
        compareValues("return value", original, original.returned(), transformed.returned(),
                      *function.getReturnType(), returnsUnsigned(function));
  agreement.firstDifference = firstDifference(agreement);
  agreement.bypassed = transformed.version().witnesses && !transformed.metWitness();
  const bool returnsAlike = !agreement.returned || !agreement.returned->differs;
  if (agreement.firstDifference && returnsAlike && sample.hasLastingNodes &&
      sample.comparesEdit()) {
    agreement.reason = "a map, a set or a list is among the results, and those cannot be compared";
  } else if (const std::optional<Cell>& cell = agreement.firstDifference) {
    agreement.verdict = Verdict::Different;
    agreement.reason = say("{} is {} instead of {}",
                           llvm::StringRef(cell->name).contains(' ') && !cell->name.starts_with("‹")
                               ? "the " + cell->name
                               : code(cell->name),
                           cell->transformed, cell->original);
  } else if (agreement.bypassed) {
    agreement.reason = "the transformed code was bypassed, so only the original ran";
  } else {
    agreement.verdict = Verdict::Same;
  }
  return agreement;
}

Agreement stopped(const Stop& stop, bool inOriginal) {
  // An error that only the transformed code makes is a difference.
  return {.verdict =
              !inOriginal && stop.kind == Stop::Kind::Error ? Verdict::Different : Verdict::NotRun,
          .reason = say("the {} code stops{}: {}", inOriginal ? "original" : "transformed",
                        stop.line > 0 ? say(" at line {}", stop.line) : "", stop.message),
          .stop = stop};
}

} // namespace passwalk::evaluate
