#include "engine/labs/alias/telling/reasons.h"
#include "engine/source/phrase.h"
#include "engine/trace/say.h"

namespace passwalk::alias {
namespace {

/// A reference goes by its own name, not by the address that LLVM sees.
std::string objectOf(const Access& access) {
  const std::string& name = access.object.name;
  return snippet(name.substr(name.starts_with('&') ? 1 : 0));
}

/// "`x`, a local variable".
std::string origin(const Access& access) {
  return say("{}, {}", objectOf(access), describe(access.object));
}

/// "`*p` lies in `x`, a local variable".
std::string whereabouts(const QueryView& s, const Access& access) {
  if (access.name == access.object.name)
    return say("{} is {}", s.mention(access), describe(access.object));
  return say("{} {} {}", s.mention(access), access.isOnlyAsked() ? "points into" : "lies in",
             origin(access));
}

/// AMD's GPUs and NVIDIA's agree on these numbers.
/// Global, a work-group's or a thread's. Other spaces are views of these.
bool isOwnMemory(const Access& access) {
  return access.addressSpace == 1 || access.addressSpace == 3 || access.addressSpace == 5;
}

std::string spaceOf(const Access& access) {
  const unsigned space = access.addressSpace;
  return say("address space {}{}", space,
             space == 1   ? " (global memory)"
             : space == 3 ? " (a work-group's own memory)"
             : space == 5 ? " (a thread's own memory)"
                          : "");
}

Explanation constantDistance(const QueryView& s) {
  const bool ascends = *s.reason.least > 0;
  const Access& lower = ascends ? s.first : s.second;
  const bool overlaps = s.query.answer() == Answer::Partial;
  return {overlaps ? "the bytes partly overlap" : "the bytes lie apart",
          say("Both come from {}, and {} starts {} after {}, which is {} long. So {}",
              objectOf(s.first), s.mention(ascends ? s.second : s.first),
              bytes(std::abs(*s.reason.least)), s.mention(lower), bytes(lower.size),
              overlaps ? "they share some bytes, but do not start at the same address."
                       : "one ends before the other begins.")};
}

/// "`int`", "`int` in `point`".
std::string tagOf(const Access& access) {
  const TypeStop& outermost = access.typePath.front();
  return typeText(access.typeName(), 22) +
         (outermost.isStruct ? " in " + typeText(outermost.type, 22) : "");
}

Explanation types(const QueryView& s) {
  if (s.reason.amount != 0)
    return {"different fields",
            say("Both lie in {}, at offsets {} bytes apart. Under strict aliasing, two such "
                "structs either coincide or do not overlap, so writing one field cannot change "
                "another.",
                typeText(s.other.typePath.front().type), std::abs(s.reason.amount))};
  if (s.first.typeName() == s.second.typeName())
    return {"members of different structs",
            say("{} is accessed as {} and {} as {}. Neither struct holds the other at that place, "
                "so under strict aliasing the two members are never the same {}.",
                s.mention(s.first), tagOf(s.first), s.mention(s.second), tagOf(s.second),
                typeText(s.first.typeName(), 22))};
  if (s.first.typeName() == "char" || s.second.typeName() == "char")
    return {
        "a member of a struct",
        say("{} is accessed as {} and {} as {}. A plain `char` may overlap any type, but one that "
            "is a member lies in its struct, and under strict aliasing the other access does not.",
            s.mention(s.first), tagOf(s.first), s.mention(s.second), tagOf(s.second))};
  return {"unrelated types",
          say("{} is accessed as {} and {} as {}. In the tree, neither type lies on the other's "
              "way to the root. Strict aliasing forbids reading what was stored as one such type "
              "through the other, so LLVM treats them as independent.",
              s.mention(s.first), tagOf(s.first), s.mention(s.second), tagOf(s.second))};
}

Explanation promised(const QueryView& s) {
  const std::string own = objectOf(s.own);
  if (s.own.object.isResult && !s.story.usesIrNames)
    return {"the result is a new object",
            say("{} is what the function returns. The caller makes room for it, and clang tells "
                "LLVM that nothing else leads there (`noalias`). {} does not come from {}.",
                own, s.mention(s.other), own)};
  return {"restrict keeps them apart",
          say("{} is declared {}: a promise that, during this call, memory which is reached "
              "through it and modified by any means is reached in no other way. {} does not come "
              "from {}. {}",
              own, code(s.story.usesIrNames ? "noalias" : "restrict"), s.mention(s.other), own,
              s.first.writes || s.second.writes
                  ? "LLVM trusts the promise, and does not check it."
                  : "So they may well be the same bytes, as long as nothing writes there.")};
}

Explanation escaped(const QueryView& s) {
  const int line = *s.own.object.escapeLine;
  return {"the address escapes",
          say("{} would be private, but {}. {} goes through {}, which may be that very address{}.",
              objectOf(s.own),
              line > 0 ? say("its address escapes on line {}", line)
                       : "it has too many uses for LLVM to follow",
              s.mention(s.other), origin(s.other),
              s.other.line < line ? " for all LLVM knows, since this test ignores which comes first"
                                  : "")};
}

/// A sentence on what the user may have counted on to keep the two apart, or nothing.
std::string falseHope(const QueryView& s) {
  for (const Access* access : {&s.own, &s.other})
    if (access->object.isRestrictMember)
      return say(" Clang ignores the `restrict` on {}, a member.", objectOf(*access));
  for (const Access* access : {&s.own, &s.other})
    if (!access->object.restrictLocal.empty())
      return say(" Clang ignores the `restrict` on {}, a local variable.",
                 snippet(access->object.restrictLocal));
  if (s.other.object.kind == ObjectKind::Constant)
    return " But no store may change a constant, and passes know that too.";
  for (const auto& [one, other] : {std::pair{&s.own, &s.other}, {&s.other, &s.own}}) {
    if (one->typeName() == "char" && other->typeName() != "char")
      return say(" {} has the type tag `char`, which may reach any type.{}", s.mention(*one),
                 one->size > 1 && one->kind != Access::Kind::Other
                     ? " Clang gives that tag to a union's members and to `may_alias` types too."
                     : "");
    if (one->typePath.empty() && !other->typePath.empty() && one->kind != Access::Kind::Other)
      return say(" {} has no type tag, so types cannot tell the two apart.", s.mention(*one));
  }
  return "";
}

/// For two accesses that are known to overlap: a sentence if their types say that they cannot.
std::string punning(const QueryView& s) {
  const auto leadsTo = [](const Access& one, const Access& other) {
    return std::ranges::count(one.typePath, other.typeName(), &TypeStop::type) > 0;
  };
  if ((s.query.answer() != Answer::Must && s.query.answer() != Answer::Partial) ||
      s.first.writes == s.second.writes || s.first.typePath.empty() || s.second.typePath.empty() ||
      leadsTo(s.first, s.second) || leadsTo(s.second, s.first) || s.story.usesIrNames)
    return "";
  const Access& written = s.first.writes ? s.first : s.second;
  return say(" If the read, as {}, gets what was written as {}, that breaks strict aliasing; "
             "`memcpy` is the legal way.",
             typeText((s.first.writes ? s.second : s.first).typeName(), 22),
             typeText(written.typeName(), 22));
}

Explanation unknownObjects(const QueryView& s) {
  const std::string& pointer = s.own.object.name;
  if (s.own.object.kind == ObjectKind::Loaded && s.other.object.kind == ObjectKind::Loaded &&
      pointer == s.other.object.name && !source::hasPhrase(pointer) &&
      pointer.find("…") == std::string::npos)
    return {"the pointer is read twice",
            say("{} and {} both go through {}, but each reads it from memory anew. To alias "
                "analysis those are two pointers, which may or may not be equal.{}",
                s.mention(s.own), s.mention(s.other), objectOf(s.own),
                s.own.offsetText == s.other.offsetText
                    ? ""
                    : say(" If it were read once, their offsets would still have to be told apart: "
                          "{} and {}.",
                          snippet(s.own.offsetText), snippet(s.other.offsetText)))};
  if (s.own.addressSpace != s.other.addressSpace && isOwnMemory(s.own) && isOwnMemory(s.other))
    return {
        "the address spaces are hidden",
        say("{} is in {} and {} in {}, so they cannot overlap. But here both go through generic "
            "pointers, and LLVM did not trace both back.",
            s.mention(s.own), spaceOf(s.own), s.mention(s.other), spaceOf(s.other))};
  return {"nobody knows where it points",
          say("{} {}. Nothing here says where that points, so it may reach {}.{}", s.mention(s.own),
              snippet(s.own.name) == objectOf(s.own) ? "is " + describe(s.own.object)
                                                     : "goes through " + origin(s.own),
              s.other.object.isIdentified() ? origin(s.other)
                                            : "the same bytes as " + s.mention(s.other),
              falseHope(s))};
}

Explanation mixedCases(const QueryView& s) {
  const std::vector<Object>& candidates = s.own.candidates;
  if (walksFromUnknownPlace(s))
    return {"nobody knows where it points",
            say("{} goes through a pointer that moves on from {}, {}. Nothing here says where that "
                "points, so it may reach the same bytes as {}.{}",
                s.mention(s.own), snippet(candidates.front().name), describe(candidates.front()),
                s.mention(s.other), falseHope(s))};
  // A vector that may be empty has no elements then, which is never what stands in the way.
  if (const auto none = std::ranges::find(candidates, ObjectKind::Invalid, &Object::kind);
      candidates.size() == 2 && none != candidates.end())
    if (const Object& real = candidates[none == candidates.begin()]; real.escapeLine)
      return {"the address escapes",
              say("{} goes through {}, unless that is null. It would be private, but its address "
                  "escapes{}, so for all LLVM knows {} may reach it.",
                  s.mention(s.own), snippet(real.name),
                  *real.escapeLine > 0 ? say(" on line {}", *real.escapeLine) : "",
                  s.mention(s.other))};
  std::vector<std::string> names;
  for (const Object& candidate : candidates)
    if (std::ranges::count(names, candidate.name) == 0)
      names.push_back(candidate.name);
  return {"not true in every case",
          say("{} {}. A definite answer about it and {} has to hold in every case, and BasicAA "
              "found none that does.",
              s.mention(s.own),
              candidates.size() == 1
                  ? say("goes through a pointer that moves on from {}, {}", snippet(names.front()),
                        describe(candidates.front()))
                  : say("comes from one of {}, depending on the path taken", snippets(names, 3)),
              s.mention(s.other))};
}

std::optional<Explanation> aboutTwoObjects(const QueryView& s) {
  const std::string own = objectOf(s.own);
  const std::string other = s.mention(s.other);
  switch (s.reason.rule) {
  case Rule::Nowhere:
    return Explanation{
        "one touches nothing",
        say("{} {}, so it has no byte in common with anything.", s.mention(s.own),
            s.own.size == 0 ? "is 0 bytes long" : "goes through a null or undefined pointer")};
  case Rule::DistinctObjects:
    return Explanation{"two different objects",
                       say("{}, and {}. Different objects never share a byte, and no "
                           "offset may lead from one into another.",
                           whereabouts(s, s.first), whereabouts(s, s.second))};
  case Rule::Restrict:
    return promised(s);
  case Rule::NewerThanParameter:
    return Explanation{"newer than the parameter",
                       say("{} came into being during this call. The caller chose the parameter {} "
                           "before that, so it cannot point there.",
                           origin(s.own) + ",", objectOf(s.other))};
  case Rule::NotEscaped:
    if (s.own.object.kind == ObjectKind::RestrictParameter)
      return promised(s);
    return Explanation{
        "the address never escapes",
        say("{} {}. That could be any address that the rest of the program "
            "knows. But the address of {} never escapes: it is not stored, nor passed to "
            "a function that might keep it.",
            other,
            snippet(s.other.name) == objectOf(s.other) ? "is " + describe(s.other.object)
                                                       : "goes through " + origin(s.other),
            own)};
  case Rule::TooSmall:
    return Explanation{
        "the object is too small",
        say("{} needs an object of at least {}, and all of {} is {}. So wherever that "
            "pointer leads, it cannot be into {}.",
            other, bytes(s.reason.amount), own, bytes(s.own.object.size), own)};
  case Rule::SeparateStorage:
    return Explanation{"declared to be separate",
                       say("A `separate_storage` assumption promises that {} and {} point into "
                           "different allocations. LLVM trusts it.",
                           own, objectOf(s.other))};
  case Rule::BeforeObject:
    return Explanation{
        "it would start outside",
        say("{} lies {} further past {} than {} does past {}. For the two to meet, {} would have "
            "to point before the start of {}, and pointer arithmetic may not cross into an object.",
            other, bytes(s.reason.amount), objectOf(s.other), s.mention(s.own), own,
            objectOf(s.other), own)};
  default:
    return std::nullopt;
  }
}

std::optional<Explanation> aboutOneObject(const QueryView& s) {
  const std::string first = s.mention(s.first);
  const std::string second = s.mention(s.second);
  const std::string distance =
      say("{} starts {} bytes after {}{}.", second, snippet(s.query.distanceText), first,
          snippet(s.query.distanceText).find("′") == std::string::npos
              ? ""
              : ", where ′ marks the value that the first access saw");
  switch (s.reason.rule) {
  case Rule::SameAddress:
    return Explanation{"the same address",
                       say("{} and {} both come from {}, at the same offset, {}. They start at the "
                           "same byte every time.",
                           first, second, origin(s.first), snippet(s.first.offsetText))};
  case Rule::ConstantDistance:
    return constantDistance(s);
  case Rule::Interleaved:
    return Explanation{
        "they interleave",
        say("{} Whatever the variables hold, that is {} more than a multiple of {}. So "
            "the two take turns, like the teeth of a zip, and never meet.",
            distance, *s.reason.least, s.reason.amount)};
  case Rule::UnequalIndices:
    return Explanation{"the indices differ",
                       say("{} LLVM can prove that the variable part is never 0, so they start at "
                           "least {} apart, one way or the other.",
                           distance, bytes(s.reason.amount))};
  case Rule::BoundedDistance:
    return Explanation{
        "always far enough apart",
        say("{} From the values that the variables can take, that is {} {}, which clears "
            "the other access.",
            distance, s.reason.least ? "at least" : "at most",
            s.reason.least ? *s.reason.least : *s.reason.most)};
  case Rule::WholeObject:
    return Explanation{"one covers the whole object",
                       say("{} covers all of {}, and {} is somewhere inside it. They must overlap, "
                           "although LLVM does not know where.",
                           s.mention(s.own), objectOf(s.own), s.mention(s.other))};
  case Rule::UnknownDistance:
    if (!s.first.size || !s.second.size)
      return Explanation{
          "distance and size are unknown",
          say("{} And {} has no fixed size, so BasicAA cannot tell how far it reaches.", distance,
              s.first.size ? second : first)};
    return Explanation{"the distance is unknown",
                       say("{} BasicAA cannot rule out that this comes close to 0.", distance)};
  case Rule::UnknownSize:
    return Explanation{
        "the size is unknown",
        say("{} But {} has no fixed size, so it may reach that far.", distance, s.mention(s.own))};
  default:
    return std::nullopt;
  }
}

Explanation aboutAnythingElse(const QueryView& s) {
  const std::string own = s.mention(s.own);
  const std::string other = s.mention(s.other);
  switch (s.reason.rule) {
  case Rule::EveryCase:
    return {"true in every case",
            say("Where {} points depends on the path taken{}. BasicAA followed each possibility, "
                "and every one of them led to {}.",
                objectOf(s.own), s.own.loop > 0 ? " into and around the loop" : "",
                nameOf(s.query.answer()))};
  case Rule::MixedCases:
    return mixedCases(s);
  case Rule::Scopes:
    return {"the scopes exclude it",
            say("When a function is inlined, each of its `restrict` parameters leaves a scope "
                "behind, which holds the accesses through that parameter. {} is in a scope that {} "
                "is marked as staying out of.",
                own, other)};
  case Rule::Types:
    return types(s);
  case Rule::PrivateGlobal:
    return {
        "nobody has its address",
        say("{} is visible in this file only, and no function here lets its address out. So {} "
            "cannot point to it. That takes a look at the whole file, which only GlobalsAA has.",
            objectOf(s.own), origin(s.other) + ",")};
  case Rule::OwnedByGlobal:
    return {"memory that one global owns",
            say("{} is in memory that was freshly allocated, and whose address is kept only in one "
                "global of this file. {} does not go through that global.",
                own, other)};
  case Rule::AddressSpaces:
    return {"different address spaces",
            say("{} is in {} and {} in {}. On this GPU those are separate memories, which only the "
                "target's own provider knows.",
                own, spaceOf(s.own), other, spaceOf(s.other))};
  case Rule::Evolution:
    return {"they move in step",
            say("Scalar evolution writes each address as a formula of the iteration number. "
                "Subtracting the two leaves a constant: {} always starts {} bytes after {}.",
                s.mention(s.second), *s.reason.least, s.mention(s.first))};
  case Rule::SwitchedOff:
    return {"BasicAA is off", "Only BasicAA looks at objects and offsets, and it is switched off. "
                              "The remaining providers have nothing to go on."};
  case Rule::LostTrack:
    return {"BasicAA loses track",
            say("{} comes from {}. But BasicAA follows a pointer back only so far: through a "
                "limited number of steps, and never through a cast that changes its width.",
                own, origin(s.own))};
  case Rule::Escaped:
    return escaped(s);
  case Rule::UnknownObjects:
    return unknownObjects(s);
  default:
    return {"unexplained", say("LLVM answered {}. Providers give no reasons, and none of the rules "
                               "that this lab knows leads to that answer.",
                               nameOf(s.query.answer()))};
  }
}

} // namespace

bool walksFromUnknownPlace(const QueryView& view) {
  const std::vector<Object>& own = view.own.candidates;
  const std::vector<Object>& others = view.other.candidates;
  return view.reason.rule == Rule::MixedCases && own.size() == 1 && others.size() == 1 &&
         !own.front().isIdentified() && own.front().name != others.front().name &&
         others.front().kind != ObjectKind::RestrictParameter;
}

Explanation wordReason(const QueryView& view) {
  if (std::optional<Explanation> wording = aboutTwoObjects(view))
    return *wording;
  if (std::optional<Explanation> wording = aboutOneObject(view))
    return {wording->gist, wording->text + punning(view)};
  return aboutAnythingElse(view);
}

} // namespace passwalk::alias
