#include "tests/engine/foreign_words.h"

#include "engine/trace/codec.h"

#include <nlohmann/json.hpp>

#include <QMap>
#include <QRegularExpression>
#include <QSet>

namespace passwalk::test {
namespace {

const QRegularExpression identifier(R"(\b[A-Za-z_]\w*)");

QSet<QString> wordsIn(const QString& text) {
  QSet<QString> words;
  for (const QRegularExpressionMatch& match : identifier.globalMatch(text))
    words.insert(match.captured());
  return words;
}

bool isOurs(const QString& word) {
  static const QSet<QString> words = wordsIn(
      // C and C++, in names and in advice.
      "data size end min max bytes if for char int long const static operator restrict "
      "__restrict __restrict__ pragma omp parallel simd reduction distribute vectorize enable true "
      "false "
      // LLVM's terms that the labs teach.
      "NoAlias MayAlias MustAlias canBasicBlockModify any pointer load store "
      "trip T p or vector scalar middle body block ph memcheck scevcheck fmuladd Add FAdd FMulAdd "
      "x86 addr vdst");
  // Polly's statements and new loops; a GPU's name, registers, fields and instructions.
  static const QRegularExpression numbered(
      R"(^(S|[0-9a-f]{8}|([STcpsv]|gfx|offset|data)\d+|(?i:(ds|s|v|global)_\w+))$)");
  return words.contains(word) || numbered.match(word).hasMatch();
}

/// Takes out what is plainly not the program's: commands, flags, machine IR, the vectorizer's
/// `n.vec`, and the ending of an array that expansion makes.
QString withoutTools(QString text) {
  static const QRegularExpression tools(
      R"(^(clang-22|MIR:) .*|(?<=[` ])-[\w=-]+|\bn\.vec\b|`return value`|_exp\b)");
  return text.remove(tools);
}

/// Pictures have no backticks, so there a word counts by its looks or by its neighbours.
bool looksLikeCode(const QString& before, const QString& word, const QString& after) {
  static const QRegularExpression leading(R"((\[|->|[\w\]]\.|[<≤*&]|[<≤*] )$)");
  static const QRegularExpression shape(R"(_|[a-z]\d|^(tmp|retval|arrayidx)$)");
  static const QRegularExpression trailing(R"(^(\[|->|\.[a-z_]| ?[<≤] ))");
  return leading.match(before).hasMatch() || shape.match(word).hasMatch() ||
         trailing.match(after).hasMatch();
}

void collectTexts(const nlohmann::json& json, bool isLlvms, QStringList& texts) {
  static const std::set<std::string> unseen{"action", "entity", "help", "id",     "key",
                                            "marks",  "option", "raw",  "places", "kind"};
  if (json.is_string())
    texts << QString::fromStdString(json.get<std::string>());
  if (!json.is_structured())
    return;
  static const std::set<std::string> llvms{"ir", "mir", "assembly"};
  isLlvms = isLlvms || (json.is_object() && llvms.contains(json.value("syntax", "")));
  for (const auto& [key, value] : json.items())
    if (!unseen.contains(key) && (!isLlvms || key != "text"))
      collectTexts(value, isLlvms, texts);
}

QStringList shownTexts(const Trace& trace) {
  QStringList texts;
  for (const Step& step : trace.steps)
    texts << QString::fromStdString(step.title) << QString::fromStdString(step.text);
  for (const Option& option : trace.options)
    if (option.name.find('.') != std::string::npos)
      texts << QString::fromStdString(option.label);
  const nlohmann::json json = nlohmann::json::parse(toJson(trace, true));
  for (const char* part : {"scenes", "marks"})
    collectTexts(json.value(part, nlohmann::json()), false, texts);
  return texts;
}

} // namespace

QStringList foreignWords(const Trace& trace, const std::string& source) {
  QSet<QString> written = wordsIn(QString::fromStdString(source));
  // An offered edit is shown, with the variables that it declares.
  static const QRegularExpression declared(R"(\b(local_\w+) =)");
  for (const Step& step : trace.steps)
    for (const Offer& offer : step.offers)
      for (const Edit& edit : offer.action.edits)
        for (const QRegularExpressionMatch& match :
             declared.globalMatch(QString::fromStdString(edit.text)))
          written.insert(match.captured(1));
  QMap<QString, QString> found;
  for (const QString& shown : shownTexts(trace))
    for (const QString text = withoutTools(shown);
         const QRegularExpressionMatch& match : identifier.globalMatch(text)) {
      const QString word = match.captured();
      const QString before = text.left(match.capturedStart());
      const QString after = text.mid(match.capturedEnd());
      const bool isInPhrase = before.count(u'‹') > before.count(u'›');
      const bool isCode =
          (before.count('`') % 2 == 1 && !isInPhrase) || looksLikeCode(before, word, after);
      // A word may have been cut short.
      if (isCode && !after.startsWith(u'…') && !written.contains(word) && !isOurs(word))
        found.insert(word, word + " in: " + text);
    }
  return found.values();
}

} // namespace passwalk::test
