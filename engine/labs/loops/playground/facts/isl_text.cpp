#include "engine/labs/loops/playground/facts/isl_text.h"

#include "engine/trace/words.h"

#include <isl/options.h>

#include <cstdio>

namespace passwalk::loops {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// isl keeps its place to itself, but a file that it reads from tells how far it got.
template <typename Value, typename Reader>
Parsed<Value> parse(isl::ctx context, std::string& text, Reader read) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(fmemopen(text.data(), text.size(), "r"), fclose);
  if (!file)
    return {};
  const int onError = isl_options_get_on_error(context.get());
  isl_options_set_on_error(context.get(), ISL_ON_ERROR_CONTINUE);
  const Value value = isl::manage(read(context.get(), file.get()));
  isl_ctx_reset_error(context.get());
  isl_options_set_on_error(context.get(), onError);

  const std::size_t end = std::max(std::ftell(file.get()), 1L);
  if (const std::size_t rest = text.find_first_not_of(blanks, end);
      !value.is_null() && rest != std::string::npos)
    return {{}, rest};
  return {value, std::min(text.find_last_not_of(blanks, end - 1), end - 1)};
}

} // namespace

Parsed<isl::union_map> parseMap(isl::ctx context, std::string text) {
  return parse<isl::union_map>(context, text, isl_union_map_read_from_file);
}

Parsed<isl::union_set> parseSet(isl::ctx context, std::string text) {
  return parse<isl::union_set>(context, text, isl_union_set_read_from_file);
}

std::string inAscii(std::string text) {
  // Only within names, so that a pasted `≤` stays a syntax error.
  for (std::size_t at = 0; at < text.size(); ++at)
    if (text[at] == '\xE2')
      at += 2;
    else if (const auto byte = static_cast<unsigned char>(text[at]); byte > 127)
      text[at] = static_cast<char>('a' + byte % 26);
  return text;
}

isl::union_map withParameterRenamed(const isl::union_map& maps, const std::string& from,
                                    const std::string& to) {
  isl::union_map renamed = isl::union_map::empty(maps.ctx());
  for (isl::map map : maps.get_map_list()) {
    if (const int at = isl_map_find_dim_by_name(map.get(), isl_dim_param, from.c_str()); at >= 0)
      map = isl::manage(isl_map_set_dim_name(map.release(), isl_dim_param, at, to.c_str()));
    renamed = renamed.unite(map);
  }
  return renamed;
}

std::string near(const std::string& text, std::size_t offset) {
  constexpr std::size_t longest = 24;
  std::string before = text.substr(0, offset + 1);
  before.erase(0, before.rfind('\n') + 1);
  before.erase(0, before.size() - std::min(before.size(), longest));
  return "near " + code(trimmed(before));
}

} // namespace passwalk::loops
