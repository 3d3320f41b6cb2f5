#include "engine/source/layouts.h"

#include "engine/source/phrase.h"
#include "engine/source/speller.h"
#include "engine/trace/say.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>

namespace passwalk::source {
namespace {

/// Leaves subscripts unread, so that the `- 1` of `b[i - 1]` cannot lead into the member before.
Target targetByTypes(const Index& index, const llvm::Value& pointer,
                     const llvm::DataLayout& layout) {
  const auto* element = llvm::dyn_cast<llvm::GEPOperator>(&pointer);
  if (!element)
    return Speller(index, Speller::Style::Arrays).target(pointer);
  Target found = targetByTypes(index, *element->getPointerOperand(), layout);
  for (auto step = llvm::gep_type_begin(element); step != llvm::gep_type_end(element); ++step) {
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand());
    if (step.isStruct()) {
      found.offset.constant += static_cast<std::int64_t>(
          layout.getStructLayout(step.getStructType())->getElementOffset(number->getZExtValue()));
      continue;
    }
    const auto stride =
        static_cast<std::int64_t>(step.getSequentialElementStride(layout).getKnownMinValue());
    if (number && number->getBitWidth() <= 64)
      found.offset.add({.constant = number->getSExtValue()}, stride);
    else
      found.offset.terms.push_back({say("i{}", found.offset.terms.size()), stride});
  }
  return found;
}

/// `low`, for `flags[i].low`. Empty if the quote ends in no member.
std::string lastMemberIn(llvm::StringRef quote) {
  const llvm::StringRef last = quote.substr(quote.find_last_of(".>") + 1).trim();
  return llvm::all_of(last, isOfName) ? last.str() : "";
}

/// Bit-fields that share their bytes are one cell, which goes by those that are touched.
void nameBitFields(std::vector<Member>& members, const std::vector<Span>& accesses) {
  const std::vector<Member> records = members;
  for (Member& member : members) {
    if (!member.isBitFields)
      continue;
    std::vector<std::string> names;
    for (const auto [record, access] : llvm::zip(records, accesses))
      if (record == member && !llvm::is_contained(names, lastMemberIn(access.quote)))
        names.push_back(lastMemberIn(access.quote));
    member.name = bitFieldsOf(member.name, names);
  }
}

} // namespace

Layouts::Layouts(const Program& program) : index_(Index::of(program)) {}

std::vector<Member> Layouts::membersOf(const llvm::Value& base, const std::vector<Span>& accesses,
                                       const llvm::DataLayout& layout) const {
  const Target origin = Speller(*index_, Speller::Style::Arrays).target(base);
  std::vector<Target> targets;
  for (const Span& access : accesses) {
    if (access.bytes == 0 || !origin.offset.isZero())
      return {};
    targets.push_back(targetByTypes(*index_, *access.pointer, layout));
    if (targets.back().name != origin.name || targets.back().form != origin.form)
      return {};
  }
  // Beside `p[i].x`, `p->x` is `p[0].x`.
  const bool isArray =
      origin.form == Target::Form::Pointer && llvm::any_of(targets, [](const Target& target) {
        return !cellOf(target, 0).text.starts_with('*') &&
               cellOf(target, 1).array.name == target.name;
      });
  std::vector<Member> members;
  for (auto [target, access] : llvm::zip(targets, accesses)) {
    if (isArray)
      target.offset.add(Linear::of({std::string(unknown), target.type.bytes()}));
    const std::optional<Member> member = memberOf(target, access.bytes);
    if (!member)
      return {};
    members.push_back(*member);
  }
  nameBitFields(members, accesses);
  return members;
}

std::string Layouts::wholeAt(const llvm::Value& base) const {
  const Target origin = Speller(*index_, Speller::Style::Arrays).target(base);
  if (const Cell first = cellOf(origin, 1);
      !first.isInRecord && first.type.kind() != Type::Kind::Record)
    return {};
  return phrase(origin.name == "this" ? "object's members" : "parts of " + origin.name);
}

bool Layouts::isRestrictMember(const llvm::Value& pointer) const {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&pointer);
  return load &&
         cellOf(Speller(*index_, Speller::Style::Arrays).target(*load->getPointerOperand()), 1)
             .isRestrictMember;
}

} // namespace passwalk::source
