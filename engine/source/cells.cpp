#include "engine/source/cells.h"

#include "engine/source/phrase.h"
#include "engine/trace/say.h"

#include <map>

namespace passwalk::source {
namespace {

using Form = Target::Form;
using Kind = Type::Kind;
using Role = Cell::Role;

const std::string partWords = "a part of ";

/// The members of libstdc++'s classes that mean something to a user.
Role roleOf(const std::string& libraryClass, const std::string& member) {
  static const std::map<std::pair<std::string, std::string>, Role> roles{
      {{"vector", "_M_start"}, Role::Data},
      {{"vector", "_M_finish"}, Role::End},
      {{"vector", "_M_p"}, Role::Bits},
      {{"span", "_M_ptr"}, Role::Data},
      {{"span", "_M_extent_value"}, Role::Size},
      {{"basic_string", "_M_p"}, Role::Data},
      {{"basic_string", "_M_string_length"}, Role::Size},
      {{"basic_string_view", "_M_str"}, Role::Data},
      {{"basic_string_view", "_M_len"}, Role::Size},
      {{"valarray", "_M_data"}, Role::Data},
      {{"valarray", "_M_size"}, Role::Size},
      {{"initializer_list", "_M_array"}, Role::Data},
      {{"initializer_list", "_M_len"}, Role::Size},
      {{"unique_ptr", "_M_head_impl"}, Role::Pointer},
      {{"shared_ptr", "_M_ptr"}, Role::Pointer},
      {{"__normal_iterator", "_M_current"}, Role::Pointer},
      {{"atomic", "_M_i"}, Role::Plain},
      {{"atomic", "_M_fp"}, Role::Plain},
      {{"complex", "_M_value"}, Role::Plain}};
  const auto found = roles.find({libraryClass, member});
  return found == roles.end() ? Role::Hidden : found->second;
}

/// Ready for a `[` or a `.` after it.
std::string asBase(const std::string& text) {
  const bool isCast = text.starts_with('(') && text.find("*)") == text.find(')') - 1;
  return isCast || text.starts_with('*') || text.starts_with('&') ? "(" + text + ")"
                                                                  : bracketed(text);
}

std::string withMember(const std::string& object, const std::string& member) {
  if (object == "*this")
    return member;
  return object.starts_with('*') ? asBase(object.substr(1)) + "->" + member : object + "." + member;
}

std::string partOf(const std::string& whole) {
  return isPhrase(whole) ? whole : phrase(partWords + whole);
}

/// How far before an array a subscript such as `[i - 2][j - 2]` puts the constant of an offset.
std::int64_t reachOf(const Linear& offset) {
  std::int64_t reach = 0;
  for (const Linear::Term& term : offset.terms)
    reach += 2 * std::clamp<std::int64_t>(term.factor, 0, INT32_MAX);
  return reach;
}

/// The member that an offset leads into. Four bytes before `b[j]` is `b[j - 1]`, and not the end of
/// the member before `b`.
std::optional<Field> fieldFor(const Type& record, const Linear& offset) {
  std::optional<Field> here = record.fieldAt(offset.constant);
  std::optional<Field> ahead = std::abs(offset.constant) < INT32_MAX
                                   ? record.fieldAt(offset.constant + reachOf(offset))
                                   : std::nullopt;
  const auto hasParts = [](const Field& field) {
    return field.type.kind() == Kind::Array || field.type.kind() == Kind::Record;
  };
  if (!ahead || !hasParts(*ahead) || ahead->offset <= offset.constant)
    return here;
  if (!here || !hasParts(*here))
    return ahead;
  const bool isPlainArray = here->type.kind() == Kind::Array || here->type.libraryName() == "array";
  const bool endsThere = here->offset + here->type.bytes() <= ahead->offset &&
                         ahead->offset - offset.constant < offset.constant - here->offset;
  return isPlainArray && endsThere && here->type.element().kind() != Kind::Record ? ahead : here;
}

/// Takes whole elements out of an offset, and gives their number.
std::string takeIndex(Linear& offset, std::int64_t bytes, Kind element) {
  if (bytes <= 0) {
    const bool isFirst = offset.isZero();
    offset = isFirst ? Linear() : Linear::of({std::string(unknown)});
    return std::string(isFirst ? "0" : unknown);
  }
  Linear index;
  Linear rest;
  bool isKnown = true;
  for (Linear::Term term : offset.withDifferences().terms) {
    const bool isVague = term.text == unknown || hasPhrase(term.text) || term.pointeeBytes > 0;
    const bool divides = term.factor % bytes == 0;
    const bool hasParts = element == Kind::Array || element == Kind::Record;
    isKnown = isKnown && (divides ? !isVague : hasParts && term.text != unknown);
    term.factor /= divides ? bytes : 1;
    if (divides || hasParts)
      (divides ? index : rest).terms.push_back(term);
  }
  // Four bytes before `a[i][j]` is `a[i][j - 1]`, and not in the row above.
  const bool isBeforeRecord =
      element == Kind::Record && offset.constant < 0 && offset.constant + reachOf(rest) >= 0;
  const std::int64_t bias =
      (element == Kind::Array && !rest.terms.empty()) || isBeforeRecord ? bytes / 2 : 0;
  const std::int64_t remainder = ((offset.constant % bytes + bias) % bytes + bytes) % bytes - bias;
  index.constant = (offset.constant - remainder) / bytes;
  rest.constant = remainder;
  offset = rest;
  return isKnown ? index.text() : std::string(unknown);
}

/// Walks from an object down to one of its parts.
class Descent {
public:
  /// With a `member` to fill in, subscripts stay empty.
  Descent(const Target& target, std::int64_t bytes, Member* member = nullptr)
      : cell_{target.name, target.type, target.owner}, offset_(target.offset), bytes_(bytes),
        member_(member) {
    cell_.array = {.name = target.name, .owner = target.owner};
    if (target.form != Form::Object)
      enterElements(target.form == Form::Pointer);
  }

  Cell finish() {
    while ((bytes_ > 0 || !offset_.isZero()) &&
           (cell_.type.kind() == Kind::Array ? enterArray() : enterMember())) {
    }
    if (member_)
      member_->start += offset_.constant;
    if (member_ && hidden_.empty() && offset_.terms.empty() &&
        cell_.type.hasBitFieldAt(offset_.constant) && bytes_ <= cell_.type.bytes())
      member_->isBitFields = true;
    else if (!hidden_.empty())
      nameHiddenMember();
    else if (cell_.text == "*this" && cell_.type.isClosure())
      cell_.text = phrase("lambda");
    else if (!offset_.isZero() && !cell_.text.ends_with("…]"))
      cell_.text = partOf(cell_.text);
    return cell_;
  }

private:
  std::string subscripted(const std::string& index, std::int64_t stride) {
    if (member_)
      member_->strides.push_back(stride);
    return say("{}[{}]", asBase(cell_.text), member_ ? "" : index);
  }

  void enterElements(bool isPointer) {
    const std::int64_t size = cell_.type.kind() == Kind::Unknown ? bytes_ : cell_.type.bytes();
    const std::string index = cell_.text == "this" || cell_.type.isOpenEnded()
                                  ? "0"
                                  : takeIndex(offset_, size, cell_.type.kind());
    const bool isSingle = isPointer && index == "0" && cell_.type.kind() != Kind::Array;
    cell_.text = isSingle ? "*" + bracketed(cell_.text) : subscripted(index, size);
    isInArray_ = !isSingle || cell_.type.kind() != Kind::Record;
    cell_.array.elementBytes = size;
    if (isInArray_)
      cell_.array.dimensions = {0};
    if (cell_.array.name == "this")
      cell_.array.name = "*this";
  }

  bool enterArray() {
    const Type element = cell_.type.element();
    if (element.bytes() > 0 && bytes_ == cell_.type.bytes() && bytes_ > element.bytes() &&
        offset_.isZero())
      return false;
    if (!isPastArray_) {
      cell_.array.dimensions.push_back(cell_.type.length());
      cell_.array.elementBytes = element.bytes();
    }
    cell_.text = subscripted(takeIndex(offset_, element.bytes(), element.kind()), element.bytes());
    cell_.type = element;
    isInArray_ = true;
    hidden_.clear();
    libraryClass_.clear();
    return true;
  }

  bool enterMember() {
    const std::optional<Field> field =
        member_ ? cell_.type.fieldAt(offset_.constant) : fieldFor(cell_.type, offset_);
    if (!field)
      return false;
    const bool isArray = field->type.kind() == Kind::Array;
    if ((!isArray && bytes_ > field->type.bytes()) ||
        (!offset_.terms.empty() && !isArray && field->type.kind() != Kind::Record))
      return false;
    if (libraryClass_.empty())
      libraryClass_ = cell_.type.libraryName();
    if (field->isHidden) {
      hidden_ = field->name.empty() ? "union" : field->name;
    } else if (!field->name.empty()) {
      cell_.text = field->isCapture ? field->name : withMember(cell_.text, field->name);
      libraryClass_.clear();
      isPastArray_ = isInArray_;
      if (!isInArray_)
        cell_.array.name = cell_.text;
    }
    cell_.type = field->type;
    cell_.isInRecord |= !field->isHidden || !isArray;
    cell_.isRestrictMember = field->isRestrict && !field->isHidden;
    offset_.constant -= field->offset;
    if (member_)
      member_->start += field->offset;
    return true;
  }

  void nameHiddenMember() {
    cell_.container = cell_.text;
    cell_.role = hidden_ == "virtual table" ? Role::VirtualTable : roleOf(libraryClass_, hidden_);
    // It has no `data()`.
    if (cell_.role == Role::Data && libraryClass_ == "valarray")
      cell_.text = say("&{}[0]", bracketed(cell_.text));
    else if (cell_.role == Role::Data || cell_.role == Role::End || cell_.role == Role::Size)
      cell_.text = withMember(cell_.text, cell_.role == Role::Data  ? "data()"
                                          : cell_.role == Role::End ? "end()"
                                                                    : "size()");
    else if (libraryClass_ == "complex" && bytes_ < cell_.type.bytes())
      cell_.text = withMember(cell_.text, offset_.isZero() ? "real()" : "imag()");
    else if (cell_.role == Role::VirtualTable)
      cell_.text =
          hasPhrase(cell_.text) ? partOf(cell_.text) : phrase("table pointer of " + cell_.text);
    else if (cell_.role == Role::Hidden || cell_.role == Role::Bits)
      cell_.text = partOf(cell_.text);
    if (cell_.role != Role::Plain && cell_.role != Role::Pointer && cell_.owner == Owner::User)
      cell_.owner = Owner::Container;
  }

  Cell cell_;
  Linear offset_;
  std::int64_t bytes_;
  Member* member_;
  bool isInArray_ = false;
  /// Inside a member of an element, whose own dimensions are not the array's.
  bool isPastArray_ = false;
  std::string libraryClass_;
  /// The last member passed that the user cannot name.
  std::string hidden_;
};

} // namespace

Cell cellOf(const Target& target, std::int64_t bytes) {
  if (target.form == Form::Inside)
    return {.text = partOf(target.name),
            .owner = target.owner,
            .role = Role::Hidden,
            .container = target.name,
            .array = {.name = target.name, .owner = target.owner}};
  return Descent(target, bytes).finish();
}

bool isHalf(const Cell& cell) {
  return cell.text.ends_with(".real()") || cell.text.ends_with(".imag()");
}

std::optional<Member> memberOf(const Target& target, std::int64_t bytes) {
  if (target.form == Form::Inside)
    return std::nullopt;
  Member member{.bytes = bytes};
  const Cell cell = Descent(target, bytes, &member).finish();
  if (member.isBitFields && !hasPhrase(cell.text) && std::ranges::count(member.strides, 0) == 0) {
    member.name = cell.text;
    return member;
  }
  if (hasPhrase(cell.text) || (cell.type.bytes() != bytes && !isHalf(cell)) ||
      std::ranges::count(member.strides, 0) > 0)
    return std::nullopt;
  member.name = cell.text;
  while (member.name.ends_with("[]"))
    member.name.resize(member.name.size() - 2);
  return member;
}

std::string bitFieldsOf(const std::string& record, const std::vector<std::string>& names) {
  const bool areKnown = std::ranges::count(names, "") == 0;
  if (areKnown && names.size() == 1)
    return withMember(record, names.front());
  return phrase(
      say("{} of {}", areKnown && names.size() == 2 ? join(names, " and ") : "bits", record));
}

Target targetIn(const Cell& cell) {
  const Type pointee = cell.type.element();
  switch (cell.role) {
  case Role::Data:
    return {cell.container, Form::Elements, pointee};
  case Role::End:
    return {cell.container, Form::Elements, pointee, Owner::User,
            Linear::of({withMember(cell.container, "size()"),
                        std::max<std::int64_t>(pointee.bytes(), 1)})};
  case Role::Bits:
    return {phrase("words of " + cell.container), Form::Elements, pointee};
  case Role::VirtualTable:
    return {phrase(hasPhrase(cell.container) ? "a virtual table"
                                             : "virtual table of " + cell.container),
            Form::Inside};
  case Role::Hidden:
    return {cell.container, Form::Inside};
  default:
    if (isPhrase(cell.text))
      return {cell.text, Form::Inside};
    return {cell.text, cell.type.kind() == Kind::Reference ? Form::Object : Form::Pointer, pointee};
  }
}

std::string wholeIn(const std::string& text) {
  const std::size_t mark = text.find("‹" + partWords);
  if (mark == std::string::npos)
    return {};
  const std::size_t start = text.find(partWords, mark) + partWords.size();
  return text.substr(start, text.find("›", start) - start);
}

std::string addressText(const Target& target) {
  if (target.form == Form::Inside)
    return phrase(isPhrase(target.name) ? "address of " + target.name
                                        : "an address inside " + target.name);
  if (target.offset.isZero() && target.form != Form::Object)
    return target.form == Form::Pointer ? target.name : withMember(target.name, "data()");
  if (target.form == Form::Elements && target.offset.constant == 0 &&
      target.offset.terms.size() == 1 && target.offset.terms[0].factor == target.type.bytes() &&
      target.offset.terms[0].text == withMember(target.name, "size()"))
    return withMember(target.name, "end()");
  const Cell cell = cellOf(target, 0);
  if (isPhrase(cell.text))
    return phrase("address of " + cell.text);
  if (cell.text.starts_with('*'))
    return cell.text.substr(1);
  return cell.type.kind() == Kind::Array ? cell.text : "&" + cell.text;
}

} // namespace passwalk::source
