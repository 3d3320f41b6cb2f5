#include "app/lessons/fields.h"

#include "app/lessons/query.h"
#include "engine/trace/say.h"

#include <QRegularExpression>

namespace passwalk {

toml::table parseBlock(const Section& block) {
  if (block.text.size() > longestBlock)
    throw BlockError(block.line, say("a block holds at most {} characters; put long code in a "
                                     "file of its own",
                                     longestBlock));
  try {
    return toml::parse(block.text.toStdString());
  } catch (const toml::parse_error& error) {
    const int line = static_cast<int>(error.source().begin.line);
    static const QRegularExpression curlyValue("[=[,{]\\s*[“”„‘’]");
    throw BlockError(block.line + line,
                     block.text.split('\n').value(line - 1).contains(curlyValue)
                         ? R"(text needs straight quotes, as in "sum.c", and not curly ones)"
                         : std::string(error.description()));
  }
}

Fields::Fields(const toml::table& table, int fenceLine,
               std::initializer_list<std::string_view> keys)
    : table_(table), fenceLine_(fenceLine) {
  for (const auto& [key, value] : table)
    if (std::ranges::count(keys, key.str()) == 0)
      fail(key.str(), say("'{}' means nothing here; the keys are {}", key.str(),
                          listed({keys.begin(), keys.end()}, keys.size())));
}

int Fields::lineOf(const toml::node& node) const {
  return fenceLine_ + static_cast<int>(node.source().begin.line);
}

int Fields::line(std::string_view key) const {
  return lineOf(has(key) ? *table_.get(key) : table_);
}

void Fields::fail(std::string_view key, const std::string& message) const {
  throw BlockError(line(key), message);
}

std::vector<const toml::node*> Fields::items(std::string_view key) const {
  std::vector<const toml::node*> nodes;
  if (const toml::array* array = table_[key].as_array())
    for (const toml::node& item : *array)
      nodes.push_back(&item);
  else if (has(key))
    nodes.push_back(table_.get(key));
  return nodes;
}

std::string Fields::asText(const toml::node& node, std::string_view key) const {
  if (!node.is_string())
    throw BlockError(lineOf(node), say("'{}' takes text in quotes", key));
  return node.as_string()->get();
}

QueryText Fields::asQuery(const toml::node& node, std::string_view key) const {
  if (!node.is_string())
    throw BlockError(lineOf(node),
                     say("'{}' takes a query in quotes, for the engine to answer", key));
  const QueryText query{node.as_string()->get(), lineOf(node)};
  if (const std::optional<std::string> objection = objectionToQuery(query.text))
    throw BlockError(query.line, *objection);
  return query;
}

std::string Fields::text(std::string_view key) const {
  return has(key) ? asText(*table_.get(key), key) : "";
}

std::string Fields::requiredText(std::string_view key) const {
  if (text(key).empty())
    fail(key, say("'{}' is missing", key));
  return text(key);
}

int Fields::number(std::string_view key, int fallback) const {
  if (has(key) && !table_[key].is_integer())
    fail(key, say("'{}' takes a whole number", key));
  return table_[key].value_or(fallback);
}

bool Fields::flag(std::string_view key, bool fallback) const {
  if (has(key) && !table_[key].is_boolean())
    fail(key, say("'{}' takes true or false", key));
  return table_[key].value_or(fallback);
}

QJsonValue Fields::scalar(std::string_view key) const {
  if (table_[key].is_boolean())
    return table_[key].value_or(false);
  if (table_[key].is_number())
    return table_[key].value_or(0.0);
  if (!has(key))
    fail(key, say("'{}' is missing", key));
  return QString::fromStdString(text(key));
}

std::vector<std::string> Fields::texts(std::string_view key) const {
  std::vector<std::string> texts;
  for (const toml::node* item : items(key))
    texts.push_back(asText(*item, key));
  return texts;
}

QueryText Fields::query(std::string_view key) const {
  if (!has(key))
    fail(key, say("'{}' is missing", key));
  return asQuery(*table_.get(key), key);
}

std::vector<QueryText> Fields::queries(std::string_view key) const {
  std::vector<QueryText> queries;
  for (const toml::node* item : items(key))
    queries.push_back(asQuery(*item, key));
  return queries;
}

std::vector<std::pair<std::string, std::string>> Fields::textPairs(std::string_view key) const {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const toml::node* item : items(key)) {
    const toml::array* pair = item->as_array();
    if (!pair || pair->size() != 2)
      fail(key, say(R"('{}' takes a list of pairs, such as [["old", "new"]])", key));
    pairs.emplace_back(asText(pair->front(), key), asText(pair->back(), key));
  }
  return pairs;
}

void Fields::flatten(const toml::table& table, const std::string& prefix,
                     std::map<std::string, std::string>& options) const {
  constexpr std::size_t longestName = 200;
  for (const auto& [key, value] : table) {
    const std::string name = prefix + std::string(key.str());
    if (value.is_table() && name.size() < longestName)
      flatten(*value.as_table(), name + '.', options);
    else if (value.is_boolean())
      options[name] = value.as_boolean()->get() ? "on" : "off";
    else if (value.is_integer())
      options[name] = std::to_string(value.as_integer()->get());
    else if (value.is_floating_point())
      throw BlockError(lineOf(value), say("'{}' takes a whole number, or text in quotes", name));
    else
      options[name] = asText(value, name);
  }
}

std::map<std::string, std::string> Fields::options(std::string_view key) const {
  std::map<std::string, std::string> options;
  if (const toml::table* table = table_[key].as_table())
    flatten(*table, "", options);
  else if (has(key))
    fail(key, say("'{}' takes a table, such as {{ param.n = 6 }}", key));
  return options;
}

Fields Fields::table(std::string_view key, std::initializer_list<std::string_view> keys) const {
  if (!table_[key].is_table())
    fail(key, say("'{}' takes a table", key));
  return {*table_[key].as_table(), fenceLine_, keys};
}

std::vector<Fields> Fields::tables(std::string_view key,
                                   std::initializer_list<std::string_view> keys) const {
  std::vector<Fields> tables;
  for (const toml::node* item : items(key)) {
    if (!item->is_table())
      fail(key, say("'{}' takes a list of tables", key));
    tables.emplace_back(*item->as_table(), fenceLine_, keys);
  }
  return tables;
}

} // namespace passwalk
